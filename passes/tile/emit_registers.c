// Keeps an element in a register throughout a loop that does not move it. LLVM cannot, since it
// knows nothing of the dependences or of the run-time checks.
#include "passes/tile/emit.h"

typedef VEC(Occurrence) Occurrences;

typedef struct Holder {
  Coder *c;
  int depth;
  Occurrences occurrences;
  Axes outside;
} Holder;

static void find_occurrences(Holder *h, isl_ast_node *node, Occurrence path) {
  Coder *c = h->c;
  enum isl_ast_node_type type = isl_ast_node_get_type(node);
  if (type == isl_ast_node_user) {
    path.call = keep_expression(c->plan->sets, isl_ast_node_user_get_expr(node));
    path.placement = placement_called(c, path.call);
    VEC_PUSH(c->arena, &h->occurrences, path);
    return;
  }
  if (type == isl_ast_node_for || type == isl_ast_node_if) {
    path.is_foreseen &= !control_uses(c, node, h->depth, MAX_ITERATORS);
    path.around.capacity = path.around.count; // siblings share the list
    VEC_PUSH(c->arena, &path.around, node);
  }
  TreeNodes children = children_of(c, node);
  VEC_EACH (child, &children) {
    find_occurrences(h, *child, path);
    path.is_foreseen &= type != isl_ast_node_if;
  }
}

static Occurrences occurrences_in(Coder *c, isl_ast_node *node, int depth) {
  Holder h = {c, .depth = depth};
  find_occurrences(&h, node, (Occurrence){.is_foreseen = true});
  return h.occurrences;
}

isl_ast_node *sole_inner_loop(Coder *c, isl_ast_node *node, int depth, const Statement *statement,
                              Occurrence *found) {
  Occurrences all = occurrences_in(c, node, depth);
  int count = 0;
  VEC_EACH (occurrence, &all)
    if (occurrence->placement->statement == statement && !count++)
      *found = *occurrence;
  if (count != 1 || !found->is_foreseen)
    return NULL;
  isl_ast_node *inner = node;
  VEC_EACH (around, &found->around)
    inner = isl_ast_node_get_type(*around) == isl_ast_node_for ? *around : inner;
  if (depth_of_loop(c, inner) != depth + 1 || isl_ast_node_for_is_degenerate(inner))
    return NULL;
  Value step = emit_number(c, keep_expression(c->plan->sets, isl_ast_node_for_get_inc(inner)));
  return step == ir_int(c->b->i64, 1) ? inner : NULL;
}

static bool is_same_cell(const Tiling *tiling, const Access *left, const Access *right) {
  bool same = !left->edges.count && !right->edges.count && left->array == right->array &&
              left->type == right->type;
  for (int i = 0; same && i < left->array->rank; i++)
    same = poly_equal(use_of(tiling, left)->subscripts[i], use_of(tiling, right)->subscripts[i]);
  return same;
}

Held *held_for(const Coder *c, const Access *access) {
  VEC_EACH (held, &c->held)
    if (is_same_cell(c->tiling, (*held)->access, access))
      return *held;
  return NULL;
}

static bool moves_with(const Coder *c, const Access *access, const Loop *loop) {
  for (int i = 0; loop && i < access->array->rank; i++)
    if (poly_has_counter(use_of(c->tiling, access)->subscripts[i], loop))
      return true;
  return false;
}

static bool stays_put(const Holder *h, const Access *access) {
  const Loop **iterated = map_get(&h->c->piece->iterated, access->statement);
  for (int depth = h->depth; depth < MAX_ITERATORS; depth++)
    if (moves_with(h->c, access, iterated[depth]))
      return false;
  return true;
}

static bool occurs(const Holder *h, const Statement *statement) {
  VEC_EACH (occurrence, &h->occurrences)
    if (occurrence->placement->statement == statement)
      return true;
  return false;
}

// Whether the loop may reach the element by other subscripts, and not only to read it.
static bool has_alias(const Holder *h, const Access *access) {
  const Tiling *tiling = h->c->tiling;
  VEC_EACH (link, &tiling->links) {
    const Access *source = link->dependence->source, *target = link->dependence->target;
    if (link_is_live(link, h->c->kind, h->outside) && occurs(h, source->statement) &&
        occurs(h, target->statement) &&
        is_same_cell(tiling, source, access) != is_same_cell(tiling, target, access))
      return true;
  }
  return false;
}

static bool is_sure(const Occurrence *occurrence, const Access *access) {
  return occurrence->is_foreseen && access->is_certain &&
         access->domain == access->statement->domain;
}

Value emit_reached(Coder *c, const Occurrence *occurrence) {
  Value reached = ir_int(c->b->i1, -1);
  VEC_EACH (node, &occurrence->around) {
    Value first, end;
    if (isl_ast_node_get_type(*node) == isl_ast_node_if) {
      first = emit_condition(c, keep_expression(c->plan->sets, isl_ast_node_if_get_cond(*node)));
    } else {
      emit_loop_bounds(c, *node, &first, &end);
      first = build_compare(c->b, first, LLVMIntSLT, end);
    }
    reached = build_and(c->b, reached, first);
  }
  return reached;
}

// Says whether every statement that uses the element is sure to, and so whether it can be held.
// Then `held` learns when it is used, and `*is_always_written` whether it is then written too.
static bool survey(const Holder *h, const Access *access, Held *held, bool *is_always_written) {
  *is_always_written = true;
  VEC_EACH (occurrence, &h->occurrences) {
    bool is_used = false, is_surely_used = false, is_surely_written = false;
    VEC_EACH (other, &occurrence->placement->statement->accesses) {
      if (!is_same_cell(h->c->tiling, *other, access))
        continue;
      if (!stays_put(h, *other))
        return false;
      is_used = true;
      held->is_written |= (*other)->is_write;
      is_surely_used |= is_sure(occurrence, *other) ||
                        (occurrence->is_foreseen && array_is_variable(access->array));
      is_surely_written |= is_sure(occurrence, *other) && (*other)->is_write;
    }
    if (is_used && !is_surely_used)
      return false;
    *is_always_written &= !is_used || is_surely_written || array_is_variable(access->array);
  }
  return true;
}

// A call's arguments are right only where it is reached: under `if (i == 4)`, isl writes 4 for i.
static void include_occurrence(Coder *c, Held *held, const Occurrence *occurrence) {
  const Access *own = NULL;
  VEC_EACH (other, &occurrence->placement->statement->accesses)
    own = is_same_cell(c->tiling, *other, held->access) ? *other : own;
  if (!own)
    return;
  Value reached = emit_reached(c, occurrence);
  for (int copy = 0; copy < c->copies; copy++) {
    Instance instance = instance_of_call(c, occurrence->call, copy);
    Element element = emit_element(c, own, &instance);
    for (int i = 0; held->is_used && i < own->array->rank; i++)
      element.subscripts[i] =
          build_select(c->b, reached, element.subscripts[i], held->elements[copy].subscripts[i]);
    held->elements[copy] = element;
  }
  held->is_used = held->is_used ? build_or(c->b, held->is_used, reached) : reached;
}

static bool is_jammed(const Shape *shape, int axis) {
  return axis == shape->jam || (shape->is_broad && axis == shape->vector);
}

static void load_copies(Coder *c, Held *held, bool has_flags) {
  Builder *b = c->b;
  const Access *access = held->access;
  held->copies = 1;
  for (int axis = 0; axis < c->tiling->depth; axis++)
    if (is_jammed(&c->piece->shape, axis) && moves_with(c, access, &c->tiling->axes[axis]))
      held->copies = c->copies;
  for (int copy = 0; copy < c->copies; copy++) {
    bool is_own = copy < held->copies;
    held->slots[copy] = is_own ? build_local(b, access->type) : held->slots[0];
    held->changed[copy] = !has_flags ? NULL : is_own ? build_local(b, b->i1) : held->changed[0];
    if (has_flags && is_own)
      LLVMBuildStore(b->llvm, ir_int(b->i1, 0), held->changed[copy]);
    if (is_own)
      LLVMBuildStore(b->llvm, LLVMGetUndef(access->type), held->slots[copy]);
  }
  Block after = begin_if(b, held->is_used);
  for (int copy = 0; copy < held->copies; copy++)
    LLVMBuildStore(b->llvm, emit_load(c, access, emit_address(c, access, &held->elements[copy])),
                   held->slots[copy]);
  end_if(b, after);
}

static void hold(const Holder *h, const Access *access) {
  Coder *c = h->c;
  Held held = {.access = access};
  bool is_always_written;
  if (access->edges.count || use_of(c->tiling, access)->part->is_local || held_for(c, access) ||
      !survey(h, access, &held, &is_always_written) || has_alias(h, access))
    return;
  VEC_EACH (occurrence, &h->occurrences)
    include_occurrence(c, &held, occurrence);
  load_copies(c, &held, held.is_written && !is_always_written);
  VEC_PUSH(c->arena, &c->held, ARENA_NEW(c->arena, Held));
  *VEC_LAST(&c->held) = held;
}

int hold_registers(Coder *c, isl_ast_node *node, int depth) {
  int mark = c->held.count;
  Holder h = {c, depth, occurrences_in(c, node, depth), c->piece->outside};
  const Loop **iterated = map_get(&c->piece->iterated, h.occurrences.items[0].placement->statement);
  for (int axis = 0; axis < c->tiling->depth; axis++)
    for (int above = 0; above < depth; above++)
      h.outside |= (iterated[above] == &c->tiling->axes[axis] && !is_jammed(&c->piece->shape, axis))
                   << axis;
  // Any value will do for a loop that does not move the element.
  for (int below = depth; below < MAX_ITERATORS; below++)
    coder_name(c, c->plan->names.iterators[below], ir_int(c->b->i64, 0));
  VEC_EACH (occurrence, &h.occurrences)
    VEC_EACH (access, &occurrence->placement->statement->accesses)
      hold(&h, *access);
  return mark;
}

void release_registers(Coder *c, int mark) {
  Builder *b = c->b;
  while (c->held.count > mark) {
    const Held *held = VEC_POP(&c->held);
    Block unused = begin_if(b, held->is_written ? held->is_used : NULL);
    for (int copy = 0; held->is_written && copy < held->copies; copy++) {
      Value flag = held->changed[copy];
      Block unchanged = begin_if(b, flag ? LLVMBuildLoad2(b->llvm, b->i1, flag, "") : NULL);
      emit_store(c, held->access, emit_address(c, held->access, &held->elements[copy]),
                 LLVMBuildLoad2(b->llvm, held->access->type, held->slots[copy], ""));
      end_if(b, unchanged);
    }
    end_if(b, unused);
  }
}
