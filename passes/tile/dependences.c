// Finds every pair of instances that must keep its order, and measures the distances between them.
#include "passes/tile/plan.h"

// The only counter in `poly`, if its factor is 1 or -1.
static const Loop *sole_counter(Poly poly) {
  const Loop *counter = NULL;
  VEC_EACH (addend, &poly->addends) {
    if (addend->counter && (counter || (addend->factor != 1 && addend->factor != -1)))
      return NULL;
    counter = addend->counter ? addend->counter : counter;
  }
  return counter;
}

static void solve_subscripts(Arena *arena, Dependence *dependence) {
  for (int i = 0; i < dependence->source->array->rank; i++) {
    Poly subscript = dependence->target->subscripts[i];
    const Loop *counter = sole_counter(subscript);
    if (!counter)
      continue;
    Poly gap = poly_add(arena, dependence->source->subscripts[i], -1,
                        poly_coefficient(arena, subscript, NULL));
    dependence->targets[counter->depth - 1] =
        poly_scale(arena, gap, poly_factor(subscript, counter));
  }
}

static isl_set *where_equal(Sets *sets, isl_set *pairs, int split, Poly source, Poly target,
                            bool or_later) {
  int dimensions = set_dimensions(pairs);
  isl_pw_aff *from = isl_pw_aff_from_aff(aff_of_poly(sets, source, dimensions, 0));
  isl_pw_aff *to = isl_pw_aff_from_aff(aff_of_poly(sets, target, dimensions, split));
  return isl_set_intersect(pairs,
                           or_later ? isl_pw_aff_le_set(from, to) : isl_pw_aff_eq_set(from, to));
}

static isl_set *pairs_on_one_element(Sets *sets, const Access *source, const Access *target) {
  isl_set *pairs = isl_set_flat_product(isl_set_copy(source->domain), isl_set_copy(target->domain));
  for (int i = 0; i < source->array->rank; i++)
    pairs = where_equal(sets, pairs, source->statement->loop->depth, source->subscripts[i],
                        target->subscripts[i], false);
  return pairs;
}

static void add_if_real(Plan *plan, Dependence dependence, isl_set *pairs) {
  if (!set_has_points(isl_set_copy(keep_set(plan->sets, pairs))))
    return;
  Dependence *added = ARENA_NEW(plan->arena, Dependence);
  *added = dependence;
  added->pairs = pairs;
  VEC_PUSH(plan->arena, &plan->dependences, added);
}

static void add_dependences(Plan *plan, const Access *source, const Access *target) {
  Arena *arena = plan->arena;
  const Statement *from = source->statement, *to = target->statement;
  const Loop *common = loop_in_common(from->loop, to->loop);
  Dependence dependence = {source, target, .is_carried = true,
                           .commutes = accesses_commute(arena, source, target)};
  solve_subscripts(arena, &dependence);
  isl_set *pairs = isl_set_intersect_params(pairs_on_one_element(plan->sets, source, target),
                                            isl_set_copy(plan->nest->loose_context));
  for (; dependence.level < common->depth; dependence.level++) {
    Poly counter = poly_of_counter(arena, loop_at_depth(common, dependence.level + 1));
    Poly *solved = &dependence.targets[dependence.level];
    int64_t distance;
    bool is_fixed = poly_distance(arena, *solved, counter, &distance);
    if (!is_fixed || distance > 0)
      add_if_real(plan, dependence,
                  where_equal(plan->sets, isl_set_copy(pairs), from->loop->depth,
                              poly_shift(arena, counter, 1), counter, true));
    if (is_fixed && distance) {
      isl_set_free(pairs);
      return;
    }
    if (!is_fixed)
      pairs = where_equal(plan->sets, pairs, from->loop->depth, counter, counter, false);
    *solved = counter;
  }
  dependence.is_carried = false;
  if (from->number < to->number)
    add_if_real(plan, dependence, pairs);
  else
    isl_set_free(pairs);
}

void find_dependences(Plan *plan) {
  Accesses accesses = {0};
  VEC_EACH (statement, &plan->nest->statements)
    VEC_EACH (access, &(*statement)->accesses)
      if ((*access)->array->is_written)
        VEC_PUSH(plan->arena, &accesses, *access);
  VEC_EACH (source, &accesses)
    VEC_EACH (target, &accesses)
      if ((*source)->array == (*target)->array && ((*source)->is_write || (*target)->is_write) &&
          !sets_failed(plan->sets))
        add_dependences(plan, *source, *target);
}

// Most distances follow from the subscripts alone, at a fraction of the cost of asking isl.
static bool least_by_subscripts(Arena *arena, const Dependence *dependence, Poly source,
                                Poly target, int64_t *least) {
  Poly gap = poly_add(arena, poly_coefficient(arena, target, NULL), -1, source);
  bool can_fall = false;
  VEC_EACH (addend, &target->addends) {
    if (!addend->counter)
      continue;
    Poly counter = dependence->targets[addend->counter->depth - 1];
    if (!counter && dependence->is_carried && addend->counter->depth == dependence->level + 1) {
      counter = poly_shift(arena, poly_of_counter(arena, addend->counter), 1);
      can_fall = addend->factor < 0;
    }
    gap = poly_add(arena, gap, addend->factor, counter);
  }
  bool is_known = poly_is_constant(gap, least);
  *least = can_fall ? INT64_MIN : *least;
  return is_known;
}

int64_t dependence_least(Plan *plan, const Dependence *dependence, Poly source, Poly target) {
  int64_t least = 0;
  if (least_by_subscripts(plan->arena, dependence, source, target, &least))
    return least;
  int dimensions = set_dimensions(dependence->pairs);
  isl_aff *from = aff_of_poly(plan->sets, source, dimensions, 0);
  isl_aff *to =
      aff_of_poly(plan->sets, target, dimensions, dependence->source->statement->loop->depth);
  from = isl_aff_align_params(from, isl_aff_get_space(to));
  to = isl_aff_align_params(to, isl_aff_get_space(from));
  return set_least(dependence->pairs, isl_aff_sub(to, from));
}
