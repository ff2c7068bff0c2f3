// Works out which parts may be copied, and fills in the Band that the runtime reads.
#include "passes/tile/plan.h"

#include <stdlib.h>

static bool is_certain_in(const PartPlan *part, const Access *access) {
  if (access->edges.count)
    return false;
  VEC_EACH (other, &part->accesses)
    if ((*other)->is_certain && (*other)->is_write >= access->is_write &&
        (*other == access ||
         (access_same_element(*other, access) &&
          (*other)->statement->loop == access->statement->loop &&
          isl_set_is_subset(access->domain, (*other)->domain) == isl_bool_true)))
      return true;
  return false;
}

// The elements that the part's accesses touch, or that its writes do, after the outer counters.
static isl_set *elements_of(Plan *plan, const Tiling *tiling, const PartPlan *part, bool written) {
  isl_set *elements = NULL;
  VEC_EACH (access, &part->accesses) {
    if (written && !(*access)->is_write)
      continue;
    isl_set *more = set_image(plan->sets, (*access)->domain, tiling->outer, (*access)->subscripts,
                              part->array->rank);
    elements = elements ? isl_set_union(elements, more) : more;
  }
  elements = isl_set_intersect_params(elements, isl_set_copy(plan->nest->context));
  return keep_set(plan->sets, isl_set_coalesce(elements));
}

// Whether each subscript is a counter of its own in a rectangle, and the same for all accesses.
static bool is_plain_box(const Tiling *tiling, const PartPlan *part) {
  const Access *first = part->accesses.items[0];
  unsigned used = 0;
  VEC_EACH (access, &part->accesses)
    if (!sample_of_access(*access, NULL).is_rectangular || !access_same_element(*access, first))
      return false;
  for (int i = 0; i < part->array->rank; i++)
    VEC_EACH (addend, &first->subscripts[i]->addends) {
      if (!addend->counter || addend->counter->depth <= tiling->outer)
        continue;
      if (used >> addend->counter->depth & 1 || llabs(addend->factor) != 1)
        return false;
      used |= 1U << addend->counter->depth;
    }
  return true;
}

static bool is_box(isl_set *elements, int outer) {
  int dimensions = set_dimensions(elements);
  isl_set *box = isl_set_universe(isl_set_get_space(elements));
  for (int i = outer; i < dimensions; i++) {
    isl_set *shadow =
        isl_set_eliminate(isl_set_copy(elements), isl_dim_set, i + 1, dimensions - i - 1);
    shadow = isl_set_remove_divs(isl_set_eliminate(shadow, isl_dim_set, outer, i - outer));
    box = isl_set_intersect(box, isl_set_from_basic_set(isl_set_simple_hull(shadow)));
  }
  bool fills = isl_set_is_subset(box, elements) == isl_bool_true;
  isl_set_free(box);
  return fills;
}

// The axes double as the counters of subscripts.
static bool find_owned(Plan *plan, Tiling *tiling, PartPlan *part) {
  Poly counters[NEST_MAX_DEPTH + NEST_MAX_RANK];
  for (int i = 0; i < tiling->outer; i++)
    counters[i] = poly_of_counter(plan->arena, loop_at_depth(tiling->main->statement->loop, i + 1));
  for (int i = 0; i < part->array->rank; i++)
    counters[tiling->outer + i] = poly_of_counter(plan->arena, &tiling->axes[i]);
  // Where the context is no polyhedron, it holds all the same.
  isl_set *written = isl_set_gist_params(isl_set_copy(elements_of(plan, tiling, part, true)),
                                         isl_set_copy(plan->nest->context));
  return set_inequalities(plan->sets, keep_set(plan->sets, isl_set_coalesce(written)), counters,
                          &part->owned);
}

// Without on-chip memory, a written part is copied only to put lanes across its rows.
static bool is_worth_turning(const Tiling *tiling, const PartPlan *part) {
  int moved = 0;
  VEC_EACH (other, &tiling->parts)
    if (*other != part && (*other)->array == part->array)
      return false;
  for (int axis = 0; axis < tiling->depth; axis++)
    moved += part_moves_along(part, axis) && !tiling->band.axes[axis].is_skewed;
  return part->array->rank > 1 && moved == tiling->depth;
}

static bool can_copy(Plan *plan, Tiling *tiling, PartPlan *part) {
  if (part->index < 0 || part->is_scratch)
    return part->is_scratch;
  if (part->is_written && !plan->target.has_chip && !is_worth_turning(tiling, part))
    return false;
  VEC_EACH (access, &part->accesses)
    if (!is_certain_in(part, *access))
      return false;
  if (is_plain_box(tiling, part))
    return true;
  // Rows behind a table may each end anywhere.
  return (!part->array->tables || is_box(elements_of(plan, tiling, part, false), tiling->outer)) &&
         (!part->is_written || find_owned(plan, tiling, part));
}

void find_copyable_parts(Plan *plan, Tiling *tiling) {
  VEC_EACH (part, &tiling->parts)
    (*part)->can_copy = can_copy(plan, tiling, *part);
  if (!plan->target.has_chip)
    return;
  VEC_EACH (written, &tiling->parts) {
    bool all = true;
    VEC_EACH (other, &tiling->parts)
      if ((*written)->is_written && *other != *written && (*other)->array == (*written)->array)
        all &= (*other)->can_copy && (*written)->can_copy && array_can_stay((*other)->array);
    VEC_EACH (other, &tiling->parts)
      (*other)->can_copy &= all || (*other)->array != (*written)->array;
  }
}

static bool reads_only_own_writes(const Plan *plan, const Tiling *tiling, const Access *read) {
  isl_set *unwritten =
      isl_set_intersect_params(isl_set_copy(read->domain), isl_set_copy(plan->nest->loose_context));
  VEC_EACH (link, &tiling->links) {
    const Access *source = link->dependence->source;
    if (link->dependence->target == read && source->is_certain && !link->is_clash)
      unwritten = isl_set_subtract(
          unwritten, isl_set_project_out(isl_set_copy(link->dependence->pairs), isl_dim_set, 0,
                                         source->statement->loop->depth));
  }
  return !set_has_points(unwritten);
}

static bool is_fresh(const Plan *plan, const Tiling *tiling, const PartPlan *part) {
  VEC_EACH (other, &tiling->parts)
    if ((*other)->array == part->array && *other != part)
      return false;
  const Use *first = use_of(tiling, part->accesses.items[0]);
  for (int i = 0; i < part->array->rank; i++) {
    if (__builtin_popcount(axes_in(tiling, first->subscripts[i])) > 1 ||
        (axes_in(tiling, first->subscripts[i]) && has_inner_counter(tiling, first->subscripts[i])))
      return false;
    VEC_EACH (access, &part->accesses)
      if (!poly_equal(use_of(tiling, *access)->subscripts[i], first->subscripts[i]))
        return false;
  }
  VEC_EACH (access, &part->accesses)
    if (!(*access)->is_write && !reads_only_own_writes(plan, tiling, *access))
      return false;
  return part->is_written;
}

static Subscript describe_subscript(Plan *plan, Tiling *tiling, const PartPlan *part,
                                    int dimension) {
  Subscript subscript = {0};
  Samples offsets = {0}, elements = {0};
  VEC_EACH (access, &part->accesses) {
    Poly offset = use_of(tiling, *access)->subscripts[dimension];
    for (int axis = 0; axis < tiling->depth; axis++)
      offset = poly_substitute(plan->arena, offset, &tiling->axes[axis],
                               poly_of_constant(plan->arena, 0));
    if (is_kept_whole(tiling, part->array, dimension))
      offset = (*access)->subscripts[dimension];
    VEC_PUSH(plan->arena, &offsets, sample_of_offset(*access, offset, tiling->outer));
    VEC_PUSH(plan->arena, &elements, sample_of_access(*access, (*access)->subscripts[dimension]));
  }
  for (int axis = 0; axis < tiling->depth; axis++)
    subscript.factors[axis] = part->factors[dimension][axis];
  subscript.low = tiling_slot(plan, tiling, quantity_extreme(plan, tiling->outer, &offsets, false));
  subscript.high = tiling_slot(plan, tiling, quantity_extreme(plan, tiling->outer, &offsets, true));
  subscript.first =
      tiling_slot(plan, tiling, quantity_extreme(plan, tiling->outer, &elements, false));
  subscript.last =
      tiling_slot(plan, tiling, quantity_extreme(plan, tiling->outer, &elements, true));
  if (!part->is_scratch)
    subscript.pitch =
        tiling_slot(plan, tiling, quantity_of_poly(plan, part->array->pitches[dimension]));
  return subscript;
}

// The array's other parts may look into a written part's copy, at elements that it does not use.
static isl_set *elements_to_load(Plan *plan, const Tiling *tiling, const PartPlan *part) {
  isl_set *elements = isl_set_copy(elements_of(plan, tiling, part, false));
  VEC_EACH (other, &tiling->parts)
    if (part->is_written && (*other)->array == part->array && !(*other)->is_written)
      elements = isl_set_union(elements, isl_set_copy(elements_of(plan, tiling, *other, false)));
  return keep_set(plan->sets, isl_set_coalesce(elements));
}

static bool describe_view(Plan *plan, Tiling *tiling, const PartPlan *source, Part *part) {
  part->unit = (int16_t)(source->unit - source->skipped);
  part->is_fresh = source->is_scratch || is_fresh(plan, tiling, source);
  if (source->is_scratch)
    return true;
  if (!source->array->tables && !is_plain_box(tiling, source)) {
    isl_set *elements = elements_to_load(plan, tiling, source);
    part->lowest = tiling_slot(
        plan, tiling, quantity_end_address(plan, tiling->outer, source->array, elements, false));
    part->highest = tiling_slot(
        plan, tiling, quantity_end_address(plan, tiling->outer, source->array, elements, true));
    map_put(plan->arena, &plan->must_nest, source->array, plan);
  }
  VEC_EACH (constraint, &source->owned)
    if (!tiling_add_constraint(plan, tiling, &part->owned, *constraint))
      return false;
  return true;
}

static bool describe_part(Plan *plan, Tiling *tiling, const PartPlan *source) {
  const Array *array = source->array;
  Part *part = &tiling->band.parts[source->index];
  *part = (Part){(int16_t)array->number,
                 (int16_t)array->element_bytes,
                 (int16_t)(array->rank - source->skipped),
                 (int16_t)array->tables,
                 .is_written = source->is_written,
                 .lowest = -1,
                 .highest = -1,
                 .is_scratch = source->is_scratch};
  if (!source->is_scratch)
    part->base = tiling_slot(plan, tiling, quantity_end_address(plan, 0, array, NULL, false));
  for (int i = source->skipped; i < array->rank; i++)
    part->subscripts[i - source->skipped] = describe_subscript(plan, tiling, source, i);
  VEC_EACH (access, &source->accesses)
    part->domains |= 1U << tiling_placement(tiling, (*access)->statement)->domain;
  return source->unit < 0 || describe_view(plan, tiling, source, part);
}

static void describe_axis(Plan *plan, Tiling *tiling, int index) {
  Axis *axis = &tiling->band.axes[index];
  Samples rows = {0};
  VEC_EACH (placement, &tiling->placements)
    VEC_PUSH(plan->arena, &rows,
             sample_of_access((*placement)->statement->write, (*placement)->rows[index]));
  axis->first = tiling_slot(plan, tiling, quantity_extreme(plan, tiling->outer, &rows, false));
  axis->last = tiling_slot(plan, tiling, quantity_extreme(plan, tiling->outer, &rows, true));
  axis->size = tiling->axes[index].tile_size;
  axis->is_parallel = true;
  VEC_EACH (link, &tiling->links)
    axis->is_parallel &= !(link->may_cross >> index & 1);
}

bool describe_band(Plan *plan, Tiling *tiling) {
  tiling->band.depth = (int16_t)tiling->depth;
  for (int axis = 0; axis < tiling->depth; axis++)
    describe_axis(plan, tiling, axis);
  VEC_EACH (part, &tiling->parts)
    if ((*part)->index >= 0 && !describe_part(plan, tiling, *part))
      return false;
  VEC_EACH (link, &tiling->links) {
    const Access *source = link->dependence->source, *target = link->dependence->target;
    if (link->is_clash)
      tiling->band.clashes[use_of(tiling, source->is_write ? source : target)->part->index] |=
          1U << use_of(tiling, source->is_write ? target : source)->part->index;
  }
  return true;
}

bool tables_are_whole(Plan *plan, const Accesses *accesses) {
  isl_set *rows = NULL;
  VEC_EACH (access, accesses) {
    isl_set *more = set_image(plan->sets, (*access)->domain, 0, (*access)->subscripts,
                              (*access)->array->tables);
    rows = rows ? isl_set_union(rows, more) : more;
  }
  rows = isl_set_intersect_params(rows, isl_set_copy(plan->nest->context));
  return is_box(keep_set(plan->sets, rows), 0);
}
