// Keeps the last few elements of a row that an innermost loop writes in registers, so that a
// recurrence does not wait for memory, and jammed rows hand their values to each other:
//
//   for j: a[j] = f(a[j - 1]);    =>    r0 = a[first - 1]; for j: { a[j] = r1 = f(r0); r0 = r1; }
#include "passes/tile/emit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_TRAIL = 4 };

// Where an access of one copy lies, beside the first access of its part.
typedef struct Spot {
  const Access *access;
  isl_ast_expr *call;
  int copy;
  int64_t row[NEST_MAX_DEPTH + 1]; // equal for all spots of a row
  int64_t place;                   // iterations until the first access reaches it
  struct Trail *trail;
} Spot;

typedef struct Trail {
  const Spot *anchor;
  int64_t low, high;
  bool is_written, reads_high;
  Value slots[MAX_TRAIL];
} Trail;

struct Trails {
  VEC(Spot) spots;
  VEC(Trail *) trails;
  isl_id *iterator;
};

static int64_t factor_along(const Coder *c, const Access *access, int dimension, int axis) {
  return axis < 0 ? 0 : use_of(c->tiling, access)->part->factors[dimension][axis];
}

static bool locate(const Coder *c, Spot *spot) {
  const Shape *shape = &c->piece->shape;
  const Use *use = use_of(c->tiling, spot->access),
            *first = use_of(c->tiling, use->part->accesses.items[0]);
  int moved = 0;
  for (int i = 0; i < spot->access->array->rank; i++) {
    if (!poly_distance(c->arena, use->subscripts[i], first->subscripts[i], &spot->row[i]))
      return false;
    if (!shape->is_jam_free)
      spot->row[i] += spot->copy * factor_along(c, spot->access, i, shape->jam);
    int64_t step = factor_along(c, spot->access, i, shape->inner);
    moved += (int)llabs(step) + (step && i < spot->access->array->tables);
    spot->place += step * spot->row[i];
    spot->row[i] *= !step;
  }
  // Free copies meet only by being the same, and then each keeps its own.
  spot->row[NEST_MAX_DEPTH] = shape->is_jam_free ? spot->copy : 0;
  return moved == 1 && spot->access->is_certain &&
         spot->access->domain == spot->access->statement->domain &&
         spot->access->type == use->part->accesses.items[0]->type;
}

static bool meets_other_part(const Coder *c, const PartPlan *part) {
  VEC_EACH (link, &c->tiling->links)
    if (link->is_clash && c->kind == KERNEL_GENERAL &&
        (use_of(c->tiling, link->dependence->source)->part == part ||
         use_of(c->tiling, link->dependence->target)->part == part))
      return true;
  return false;
}

static void find_spots(Coder *c, Trails *trails, const TreeNodes *calls, const PartPlan *part) {
  int known = trails->spots.count;
  VEC_EACH (node, calls) {
    isl_ast_expr *call = keep_expression(c->plan->sets, isl_ast_node_user_get_expr(*node));
    const Placement *placement = placement_called(c, call);
    VEC_EACH (access, &placement->statement->accesses)
      for (int copy = 0; copy < c->copies && use_of(c->tiling, *access)->part == part; copy++) {
        Spot spot = {*access, call, .copy = copy};
        if (!placement->leads[c->piece->shape.inner] || !locate(c, &spot)) {
          trails->spots.count = known;
          return;
        }
        VEC_PUSH(c->arena, &trails->spots, spot);
      }
  }
}

static Trail *trail_through(Coder *c, Trails *trails, const Spot *spot) {
  VEC_EACH (trail, &trails->trails)
    if (use_of(c->tiling, (*trail)->anchor->access)->part ==
            use_of(c->tiling, spot->access)->part &&
        !memcmp((*trail)->anchor->row, spot->row, sizeof spot->row))
      return *trail;
  Trail *trail = ARENA_NEW(c->arena, Trail);
  *trail = (Trail){spot, spot->place, .high = spot->place};
  VEC_PUSH(c->arena, &trails->trails, trail);
  return trail;
}

static void gather_trails(Coder *c, Trails *trails) {
  VEC_EACH (spot, &trails->spots) {
    Trail *trail = spot->trail = trail_through(c, trails, spot);
    trail->low = MIN(trail->low, spot->place);
    trail->high = MAX(trail->high, spot->place);
    trail->is_written |= spot->access->is_write;
  }
  VEC_EACH (spot, &trails->spots)
    spot->trail->reads_high |= !spot->access->is_write && spot->place == spot->trail->high;
  VEC_EACH (entry, &trails->trails) {
    Trail *trail = *entry;
    int64_t length = trail->high - trail->low + 1;
    for (int i = 0; trail->is_written && length > 1 && length <= MAX_TRAIL && i < length; i++)
      trail->slots[i] = build_local(c->b, trail->anchor->access->type);
  }
}

// Loads the element at `place`, for the iteration `counter`.
static void fill(Coder *c, const Trail *trail, int64_t place, Value counter) {
  const Spot *anchor = trail->anchor;
  coder_name(c, c->trails->iterator,
             build_add(c->b, counter, ir_int(c->b->i64, place - anchor->place)));
  Instance instance = instance_of_call(c, anchor->call, anchor->copy);
  Element element = emit_element(c, anchor->access, &instance);
  LLVMBuildStore(c->b->llvm,
                 emit_load(c, anchor->access, emit_address(c, anchor->access, &element)),
                 trail->slots[place - trail->low]);
  coder_name(c, c->trails->iterator, counter);
}

static bool is_straight(Coder *c, isl_ast_node *body, TreeNodes *calls) {
  if (isl_ast_node_get_type(body) == isl_ast_node_user)
    VEC_PUSH(c->arena, calls, body);
  else if (isl_ast_node_get_type(body) == isl_ast_node_block)
    *calls = children_of(c, body);
  VEC_EACH (call, calls)
    if (isl_ast_node_get_type(*call) != isl_ast_node_user)
      return false;
  return calls->count;
}

void trails_begin(Coder *c, isl_ast_node *body, int depth, Value first, Value end) {
  TreeNodes calls = {0};
  if (!c->piece || c->piece->shape.inner < 0 || c->piece->shape.is_broad ||
      depth != c->tiling->depth - 1 || !is_straight(c, body, &calls))
    return;
  Trails *trails = c->trails = ARENA_NEW(c->arena, Trails);
  trails->iterator = c->plan->names.iterators[depth];
  VEC_EACH (part, &c->tiling->parts)
    if ((*part)->is_written && !array_is_variable((*part)->array) && !meets_other_part(c, *part))
      find_spots(c, trails, &calls, *part);
  gather_trails(c, trails);
  VEC_EACH (trail, &trails->trails) {
    Block empty =
        begin_if(c->b, (*trail)->slots[0] ? build_compare(c->b, first, LLVMIntSLT, end) : NULL);
    for (int64_t place = (*trail)->low; empty && place < (*trail)->high; place++)
      fill(c, *trail, place, first);
    end_if(c->b, empty);
  }
}

void trails_enter(Coder *c, Value counter) {
  for (int i = 0; c->trails && i < c->trails->trails.count; i++) {
    const Trail *trail = c->trails->trails.items[i];
    if (trail->slots[0] && trail->reads_high)
      fill(c, trail, trail->high, counter);
  }
}

void trails_leave(Coder *c) {
  LLVMBuilderRef b = c->b->llvm;
  for (int i = 0; c->trails && i < c->trails->trails.count; i++) {
    const Trail *trail = c->trails->trails.items[i];
    for (int slot = 0; trail->slots[0] && slot < trail->high - trail->low; slot++)
      LLVMBuildStore(b, LLVMBuildLoad2(b, trail->anchor->access->type, trail->slots[slot + 1], ""),
                     trail->slots[slot]);
  }
  c->trails = NULL;
}

Value trail_slot(const Coder *c, const Access *access, int copy) {
  for (int i = 0; c->trails && i < c->trails->spots.count; i++) {
    const Spot *spot = &c->trails->spots.items[i];
    if (spot->access == access && spot->copy == copy && spot->trail->slots[0])
      return spot->trail->slots[spot->place - spot->trail->low];
  }
  return NULL;
}
