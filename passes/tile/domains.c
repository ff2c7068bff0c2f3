// Describes where each statement has instances, as constraints on a band's axes.
//
// A constraint on two axes, such as j <= i, spoils register blocks. The regular kernel leaves those
// out, and the runtime gives it only boxes that satisfy them.
#include "passes/tile/plan.h"

static bool is_axis(const Tiling *tiling, const Loop *loop) {
  for (int axis = 0; axis < tiling->depth; axis++)
    if (loop == &tiling->axes[axis])
      return true;
  return false;
}

Axes axes_in(const Tiling *tiling, Poly poly) {
  Axes axes = 0;
  for (int axis = 0; axis < tiling->depth; axis++)
    axes |= poly_has_counter(poly, &tiling->axes[axis]) << axis;
  return axes;
}

bool has_inner_counter(const Tiling *tiling, Poly poly) {
  VEC_EACH (addend, &poly->addends)
    if (addend->counter && addend->counter->depth > tiling->outer &&
        !is_axis(tiling, addend->counter))
      return true;
  return false;
}

bool kernel_has(const Tiling *tiling, KernelKind kind, const Placement *placement) {
  return kind == KERNEL_GENERAL || !tiling->band.domains[placement->domain].is_irregular;
}

// The least value of a constraint over the loops within a point, if those are only a halo around
// it.
static Poly at_worst(Arena *arena, const Tiling *tiling, Poly constraint) {
  Poly worst = constraint;
  VEC_EACH (addend, &constraint->addends) {
    const Loop *loop = addend->counter;
    if (!loop || loop->depth <= tiling->outer || is_axis(tiling, loop))
      continue;
    if (!loop->start || !loop->end || poly_has_counters(loop->start) ||
        poly_has_counters(loop->end))
      return NULL;
    worst = poly_substitute(arena, worst, loop,
                            addend->factor > 0 ? loop->start : poly_shift(arena, loop->end, -1));
  }
  return worst;
}

bool is_convex_for(KernelKind kind, const Placement *placement) {
  return placement->is_convex || (kind == KERNEL_REGULAR && placement->hole.count);
}

bool kernel_tests(const Tiling *tiling, KernelKind kind, const Placement *placement,
                  Poly constraint) {
  if (kind == KERNEL_GENERAL || !is_convex_for(kind, placement))
    return true;
  int axes = __builtin_popcount(axes_in(tiling, constraint));
  if (!has_inner_counter(tiling, constraint))
    return axes < 2;
  Arena arena = {0};
  bool is_halo = axes && poly_is_affine(at_worst(&arena, tiling, constraint));
  arena_free(&arena);
  return !is_halo;
}

bool tiling_add_constraint(Plan *plan, Tiling *tiling, Constraints *list, Poly constraint) {
  if (tiling->constraint_count == BAND_MAX_CONSTRAINTS)
    return false;
  if (!list->count++)
    list->first = (int16_t)tiling->constraint_count;
  Constraint *added = &tiling->band.constraints[tiling->constraint_count++];
  for (int axis = 0; axis < BAND_MAX_DEPTH; axis++) {
    added->factors[axis] = (int16_t)poly_factor(constraint, &tiling->axes[axis]);
    constraint = poly_substitute(plan->arena, constraint, &tiling->axes[axis],
                                 poly_of_constant(plan->arena, 0));
  }
  added->constant = tiling_slot(plan, tiling, quantity_of_poly(plan, constraint));
  return true;
}

static void add_constraint(Plan *plan, Placement *placement, Poly constraint) {
  if (poly_is_affine(constraint))
    VEC_PUSH(plan->arena, &placement->constraints, constraint);
  else
    placement->is_convex = placement->hole.count = 0;
}

// A test such as j != i leaves a hole, which the regular kernel need only keep clear of.
static void find_hole(Plan *plan, const Tiling *tiling, Placement *placement, const Polys *hull,
                      const Poly *counters) {
  isl_set *hole = set_of_all(plan->sets, placement->statement->loop->depth);
  VEC_EACH (inequality, hull)
    hole = set_where_nonnegative(plan->sets, hole, *inequality);
  hole = isl_set_subtract(hole, isl_set_copy(placement->instances));
  hole =
      keep_set(plan->sets,
               isl_set_coalesce(isl_set_intersect_params(hole, isl_set_copy(plan->nest->context))));
  Polys bounds = {0};
  if (placement->constraints.count != hull->count || isl_set_n_basic_set(hole) != 1)
    return;
  set_inequalities(plan->sets, hole, counters, &bounds);
  int equalities = 0;
  VEC_EACH (bound, &bounds) {
    Poly constraint = placement_express(plan, tiling, placement, *bound);
    if (!poly_is_affine(constraint) || !poly_has_counters(constraint) ||
        has_inner_counter(tiling, constraint))
      continue;
    VEC_PUSH(plan->arena, &placement->hole, constraint);
    VEC_EACH (other, &bounds)
      equalities += poly_is_zero(poly_add(plan->arena, *bound, 1, *other));
  }
  // Only a flat one leaves room for regular boxes.
  placement->hole.count *= equalities > 0;
}

// Gives whether the statement lies on a diagonal.
static bool find_constraints(Plan *plan, const Tiling *tiling, Placement *placement) {
  Arena *arena = plan->arena;
  Poly counters[NEST_MAX_DEPTH];
  for (const Loop *loop = placement->statement->loop; loop->depth; loop = loop->parent)
    counters[loop->depth - 1] = poly_of_counter(arena, loop);
  Polys inequalities = {0};
  placement->is_convex =
      set_inequalities(plan->sets, placement->instances, counters, &inequalities);
  VEC_EACH (inequality, &inequalities)
    add_constraint(plan, placement, placement_express(plan, tiling, placement, *inequality));
  if (!placement->is_convex)
    find_hole(plan, tiling, placement, &inequalities, counters);
  bool is_diagonal = false;
  for (int axis = 0; axis < tiling->depth; axis++) {
    if (placement->leads[axis])
      continue;
    Poly gap = poly_add(arena, poly_of_counter(arena, &tiling->axes[axis]), -1,
                        placement_express(plan, tiling, placement, placement->rows[axis]));
    add_constraint(plan, placement, gap);
    add_constraint(plan, placement, poly_scale(arena, gap, -1));
    is_diagonal |= !gap || axes_in(tiling, gap) != 1U << axis;
  }
  return is_diagonal;
}

// Gives false if no box can be known to lie away from the edges of the statement's arrays.
static bool find_inside(Plan *plan, const Tiling *tiling, Placement *placement) {
  bool is_known = true;
  VEC_EACH (access, &placement->statement->accesses)
    VEC_EACH (use, &(*access)->edges)
      VEC_EACH (inside, &use->edge->inside) {
        Poly constraint = placement_express(plan, tiling, placement, *inside);
        constraint = constraint ? at_worst(plan->arena, tiling, constraint) : NULL;
        is_known &= is_convex_for(KERNEL_REGULAR, placement) && poly_is_affine(constraint);
        VEC_PUSH(plan->arena, &placement->inside, constraint);
      }
  return is_known;
}

static bool have_same_constraints(const Placement *left, const Placement *right) {
  bool same = left->constraints.count == right->constraints.count &&
              ((left->is_convex && right->is_convex) ||
               left->statement->domain == right->statement->domain) &&
              !left->inside.count && !right->inside.count;
  for (int i = 0; same && i < left->constraints.count; i++)
    same = poly_equal(left->constraints.items[i], right->constraints.items[i]);
  return same;
}

static bool add_hole(Plan *plan, Tiling *tiling, const Placement *placement) {
  if (tiling->band.domain_count == BAND_MAX_DOMAINS)
    return false;
  Domain *hole = &tiling->band.domains[tiling->band.domain_count++];
  hole->is_irregular = true;
  VEC_EACH (constraint, &placement->hole)
    if (!tiling_add_constraint(plan, tiling, &hole->bounds, *constraint))
      return false;
  return true;
}

static bool add_domain(Plan *plan, Tiling *tiling, Placement *placement, bool is_diagonal) {
  if (tiling->band.domain_count == BAND_MAX_DOMAINS)
    return false;
  placement->domain = tiling->band.domain_count++;
  Domain *domain = &tiling->band.domains[placement->domain];
  domain->is_irregular = is_diagonal;
  VEC_EACH (constraint, &placement->constraints)
    if (!has_inner_counter(tiling, *constraint) &&
        !tiling_add_constraint(plan, tiling, &domain->bounds, *constraint))
      return false;
  VEC_EACH (constraint, &placement->constraints)
    if (!is_diagonal && !kernel_tests(tiling, KERNEL_REGULAR, placement, *constraint) &&
        !tiling_add_constraint(plan, tiling, &domain->assumed,
                               at_worst(plan->arena, tiling, *constraint)))
      return false;
  VEC_EACH (constraint, &placement->inside)
    if (!is_diagonal && !tiling_add_constraint(plan, tiling, &domain->assumed, *constraint))
      return false;
  return !placement->hole.count || add_hole(plan, tiling, placement);
}

bool find_domains(Plan *plan, Tiling *tiling) {
  VEC_EACH (entry, &tiling->placements) {
    Placement *placement = *entry;
    bool is_diagonal = find_constraints(plan, tiling, placement);
    is_diagonal |= !find_inside(plan, tiling, placement);
    Placement **twin = tiling->placements.items;
    while (twin != entry && !have_same_constraints(*twin, placement))
      twin++;
    if (twin != entry)
      placement->domain = (*twin)->domain;
    else if (!add_domain(plan, tiling, placement, is_diagonal))
      return false;
  }
  return true;
}
