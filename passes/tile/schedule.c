// Turns a kernel's pieces into an isl schedule, and has isl work out the loops and their bounds.
// The box that the kernel runs, and the counters of the loops around its band, are parameters.
#include "passes/tile/plan.h"

#include <isl/ast_build.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/union_set.h>

typedef struct Scheduler {
  Plan *plan;
  const Tiling *tiling;
  KernelKind kind;
  Piece *piece;  // the shape being scheduled
  Map followers; // for a placement, the next that runs with it, of which isl is not told
} Scheduler;

static isl_pw_aff *function_of(const Scheduler *s, const Placement *placement, Poly poly) {
  return isl_pw_aff_from_aff(
      aff_of_poly(s->plan->sets, poly, placement->statement->loop->depth, 0));
}

static isl_pw_aff *parameter_on(isl_set *set, isl_id *id) {
  return isl_pw_aff_param_on_domain_id(isl_set_universe(isl_set_get_space(set)), isl_id_copy(id));
}

static isl_id *id_of(const Scheduler *s, const Placement *placement) {
  return isl_id_alloc(s->plan->sets->isl, "S", (void *)placement);
}

// A constraint on the axes as one on the statement's own counters.
static Poly in_counters(const Scheduler *s, const Placement *placement, Poly constraint) {
  for (int axis = 0; axis < s->tiling->depth; axis++)
    constraint =
        poly_substitute(s->plan->arena, constraint, &s->tiling->axes[axis], placement->rows[axis]);
  return constraint;
}

static isl_set *tested_domain(const Scheduler *s, const Placement *placement) {
  Sets *sets = s->plan->sets;
  if (s->kind == KERNEL_GENERAL ||
      (!s->tiling->band.domains[placement->domain].assumed.count && !placement->hole.count))
    return isl_set_copy(placement->instances);
  isl_set *domain = set_of_all(sets, placement->statement->loop->depth);
  VEC_EACH (constraint, &placement->constraints)
    if (kernel_tests(s->tiling, s->kind, placement, *constraint))
      domain = set_where_nonnegative(sets, domain, in_counters(s, placement, *constraint));
  // Loops within a point keep their own bounds, even if those were implied.
  for (const Loop *loop = placement->statement->loop; loop->depth > s->tiling->outer;
       loop = loop->parent) {
    Arena *arena = s->plan->arena;
    if (placement_leads_with(placement, loop) || loop->is_block || !loop->start || !loop->end)
      continue;
    Poly counter = poly_of_counter(arena, loop);
    domain = set_where_nonnegative(sets, domain, poly_add(arena, counter, -1, loop->start));
    domain = set_where_nonnegative(sets, domain,
                                   poly_add(arena, poly_shift(arena, loop->end, -1), -1, counter));
  }
  isl_pw_aff *present = parameter_on(domain, s->plan->names.present[placement->domain]);
  return isl_set_intersect(domain, isl_pw_aff_pos_set(present));
}

static isl_set *domain_in_box(const Scheduler *s, const Placement *placement) {
  const Names *names = &s->plan->names;
  isl_set *domain = tested_domain(s, placement);
  for (int i = 0; i < s->tiling->outer; i++) {
    Poly counter =
        poly_of_counter(s->plan->arena, loop_at_depth(placement->statement->loop, i + 1));
    domain = isl_set_intersect(domain, isl_pw_aff_eq_set(function_of(s, placement, counter),
                                                         parameter_on(domain, names->counters[i])));
  }
  for (int axis = 0; axis < s->tiling->depth && !s->tiling->is_direct; axis++) {
    isl_pw_aff *row = function_of(s, placement, placement->rows[axis]);
    isl_set *above =
        isl_pw_aff_ge_set(isl_pw_aff_copy(row), parameter_on(domain, names->first[axis]));
    isl_set *below = isl_pw_aff_le_set(row, parameter_on(domain, names->last[axis]));
    domain = isl_set_intersect(domain, isl_set_intersect(above, below));
  }
  return isl_set_set_tuple_id(domain, id_of(s, placement));
}

static isl_schedule *then(isl_schedule *first, isl_schedule *second, bool is_first) {
  return is_first ? second : isl_schedule_sequence(first, second);
}

// Puts a loop around `body`: over the axis, or if that is -1 over the counter of `loop`.
static isl_schedule *in_loop(const Scheduler *s, const Placements *members, isl_schedule *body,
                             int axis, const Loop *loop) {
  isl_union_pw_aff *order = isl_union_pw_aff_empty_ctx(s->plan->sets->isl);
  VEC_EACH (member, members) {
    Poly row = axis < 0 ? poly_of_counter(s->plan->arena, loop) : (*member)->rows[axis];
    isl_pw_aff *function =
        isl_pw_aff_set_tuple_id(function_of(s, *member, row), isl_dim_in, id_of(s, *member));
    order = isl_union_pw_aff_union_add(order, isl_union_pw_aff_from_pw_aff(function));
  }
  return isl_schedule_insert_partial_schedule(body,
                                              isl_multi_union_pw_aff_from_union_pw_aff(order));
}

static void note_iterated(const Scheduler *s, const Placements *members, int depth,
                          const Loop *loop) {
  VEC_EACH (member, members) {
    const Loop **iterated = map_get(&s->piece->iterated, (*member)->statement);
    if (!iterated) {
      iterated = ARENA_ARRAY(s->plan->arena, const Loop *, MAX_ITERATORS);
      map_put(s->plan->arena, &s->piece->iterated, (*member)->statement, iterated);
    }
    iterated[depth] = loop;
  }
}

// Whether the point decides the counter of `loop`, and alike for all `members`.
static bool is_decided(const Tiling *tiling, const Placements *members, const Loop *loop) {
  const Placement *first = members->items[0];
  for (int axis = 0; axis < tiling->depth; axis++) {
    VEC_EACH (member, members)
      if (!poly_equal((*member)->rows[axis], first->rows[axis]) && first->leads[axis])
        return false;
    if (first->leads[axis] == loop)
      return true;
  }
  return false;
}

static const Loop *loop_below(const Placement *member, int depth) {
  const Loop *loop = member->statement->loop;
  return loop->depth > depth ? loop_at_depth(loop, depth + 1) : NULL;
}

// Whether the two have the same instances at the same points.
static bool run_alike(const Tiling *tiling, const Placement *left, const Placement *right) {
  bool alike = left->statement->loop == right->statement->loop && left->domain == right->domain;
  for (int axis = 0; axis < tiling->depth; axis++)
    alike = alike && poly_equal(left->rows[axis], right->rows[axis]);
  return alike && isl_set_plain_is_equal(left->instances, right->instances) == isl_bool_true;
}

// Puts the calls of a statement's followers after its own.
static isl_ast_node *with_followers(isl_ast_node *node, isl_ast_build *build, void *scheduler) {
  (void)build;
  const Scheduler *s = scheduler;
  Sets *sets = s->plan->sets;
  isl_ast_expr *call = keep_expression(sets, isl_ast_node_user_get_expr(node));
  isl_id *id = isl_ast_expr_id_get_id(keep_expression(sets, isl_ast_expr_op_get_arg(call, 0)));
  const Placement *next = id ? map_get(&s->followers, isl_id_get_user(id)) : NULL;
  isl_id_free(id);
  if (!next)
    return node;
  isl_ast_node_list *calls = isl_ast_node_list_from_ast_node(node);
  for (; next; next = map_get(&s->followers, next))
    calls = isl_ast_node_list_add(
        calls, isl_ast_node_user_from_expr(isl_ast_expr_set_op_arg(
                   isl_ast_expr_copy(call), 0, isl_ast_expr_from_id(id_of(s, next)))));
  return isl_ast_node_block_from_children(calls);
}

// Within a point, instances run in the order of the program.
static isl_schedule *original_order(Scheduler *s, const Placements *members, int level, int depth) {
  isl_schedule *all = NULL;
  for (int start = 0, end; start < members->count; start = end) {
    const Loop *loop = loop_below(members->items[start], level);
    for (end = start + 1;
         loop && end < members->count && loop_below(members->items[end], level) == loop;)
      end++;
    for (; !loop && end < members->count &&
           run_alike(s->tiling, members->items[start], members->items[end]);
         end++)
      map_put(s->plan->arena, &s->followers, members->items[end - 1], members->items[end]);
    Placements run = {members->items + start, .count = end - start};
    isl_schedule *part;
    if (!loop) {
      part = isl_schedule_from_domain(isl_union_set_from_set(domain_in_box(s, run.items[0])));
    } else if (is_decided(s->tiling, &run, loop)) {
      part = original_order(s, &run, level + 1, depth);
    } else {
      note_iterated(s, &run, depth, loop);
      part = in_loop(s, &run, original_order(s, &run, level + 1, depth + 1), -1, loop);
    }
    all = then(all, part, !start);
  }
  return all;
}

static int domain_along(const Placements *members, int axis) {
  VEC_EACH (member, members)
    if ((*member)->leads[axis])
      return (*member)->domain;
  return -1;
}

// Statements at an end of the inner axis go before or after its loop, and not under a test in it.
static isl_schedule *inner_loops(Scheduler *s, Axes outside, int depth) {
  const Piece *piece = s->piece;
  int axis = piece->shape.inner;
  if (axis < 0)
    return original_order(s, &piece->members, s->tiling->outer, depth);
  note_iterated(s, &piece->members, depth, &s->tiling->axes[axis]);
  Arena *arena = s->plan->arena;
  Components components = kernel_components(s->plan, s->tiling, s->kind, &piece->members, outside);
  isl_schedule *all = NULL;
  for (int start = 0, end; start < components.count; start = end) {
    uint64_t members = components.items[start];
    Placements run = placements_among(arena, &piece->members, members);
    for (end = start + 1; end < components.count; end++) {
      Placements next = placements_among(arena, &piece->members, components.items[end]);
      if (domain_along(&next, axis) < 0 || domain_along(&next, axis) != domain_along(&run, axis))
        break;
      run = placements_among(arena, &piece->members, members |= components.items[end]);
    }
    all = then(all,
               in_loop(s, &run, original_order(s, &run, s->tiling->outer, depth + 1), axis, NULL),
               !start);
  }
  return all;
}

static isl_schedule *marked(const Scheduler *s, isl_schedule *body) {
  isl_schedule_node *node = isl_schedule_node_child(isl_schedule_get_root(body), 0);
  isl_schedule_free(body);
  node = isl_schedule_node_insert_mark(node, isl_id_alloc(s->plan->sets->isl, "shape", s->piece));
  body = isl_schedule_node_get_schedule(node);
  isl_schedule_node_free(node);
  return body;
}

static isl_schedule *schedule_shape(Scheduler *s, Piece *piece) {
  const Shape *shape = &piece->shape;
  Axes all = (1U << s->tiling->depth) - 1, outside = all & ~shape_axes(shape);
  int order[BAND_MAX_DEPTH], count = 0, depth = __builtin_popcount(piece->outside);
  s->piece = piece;
  EACH_AXIS(axis, outside & ~piece->outside)
  order[count++] = axis;
  if (shape->jam >= 0)
    order[count++] = shape->jam;
  if (shape->vector >= 0)
    order[count++] = shape->vector;
  isl_schedule *body = inner_loops(s, outside, depth + count);
  while (count--) {
    note_iterated(s, &piece->members, depth + count, &s->tiling->axes[order[count]]);
    body = in_loop(s, &piece->members, body, order[count], NULL);
  }
  return marked(s, body);
}

static isl_schedule *schedule_piece(Scheduler *s, Piece *piece) {
  if (!piece->pieces.count)
    return schedule_shape(s, piece);
  isl_schedule *all = NULL;
  VEC_EACH (inner, &piece->pieces)
    all = then(all, schedule_piece(s, *inner), inner == piece->pieces.items);
  return piece->axis < 0 ? all : in_loop(s, &piece->members, all, piece->axis, NULL);
}

static isl_set *where_ordered(isl_set *context, isl_pw_aff *low, isl_pw_aff *high) {
  return isl_set_intersect(context, isl_set_params(isl_pw_aff_le_set(low, high)));
}

// The box is not empty, and lies within the band's space.
static isl_set *kernel_context(const Scheduler *s) {
  const Tiling *tiling = s->tiling;
  Sets *sets = s->plan->sets;
  isl_set *context = isl_set_copy(s->plan->nest->loose_context);
  isl_set *none = keep_set(sets, set_of_all(sets, 0));
  for (int axis = 0; axis < tiling->depth && !tiling->is_direct; axis++) {
    isl_id *first = s->plan->names.first[axis], *last = s->plan->names.last[axis];
    Poly low = tiling->values.items[tiling->band.axes[axis].first]->poly;
    Poly high = tiling->values.items[tiling->band.axes[axis].last]->poly;
    context = where_ordered(context, parameter_on(none, first), parameter_on(none, last));
    if (poly_is_affine(low) && !poly_has_counters(low))
      context = where_ordered(context, isl_pw_aff_from_aff(aff_of_poly(sets, low, 0, 0)),
                              parameter_on(none, first));
    if (poly_is_affine(high) && !poly_has_counters(high))
      context = where_ordered(context, parameter_on(none, last),
                              isl_pw_aff_from_aff(aff_of_poly(sets, high, 0, 0)));
  }
  return context;
}

isl_ast_node *build_kernel(Plan *plan, const Tiling *tiling, KernelKind kind) {
  Scheduler s = {plan, tiling, .kind = kind};
  isl_id_list *iterators = isl_id_list_alloc(plan->sets->isl, MAX_ITERATORS);
  for (int i = 0; i < MAX_ITERATORS; i++)
    iterators = isl_id_list_add(iterators, isl_id_copy(plan->names.iterators[i]));
  isl_ast_build *build =
      isl_ast_build_set_iterators(isl_ast_build_from_context(kernel_context(&s)), iterators);
  build = isl_ast_build_set_at_each_domain(build, with_followers, &s);
  isl_ast_node *node =
      isl_ast_build_node_from_schedule(build, schedule_piece(&s, tiling->pieces[kind]));
  isl_ast_build_free(build);
  return keep_node(plan->sets, node);
}
