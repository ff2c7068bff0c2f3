// Groups a band's accesses into parts: those to one array that move alike, a few elements apart.
#include "passes/tile/plan.h"

#include <stdlib.h>

enum { MAX_HALO = 16 };

Use *use_of(const Tiling *tiling, const Access *access) { return map_get(&tiling->uses, access); }

bool array_can_stay(const Array *array) {
  int64_t pitch;
  return !array->tables && array->rank &&
         poly_is_constant(array->pitches[array->rank - 1], &pitch) && pitch == array->element_bytes;
}

bool part_moves_along(const PartPlan *part, int axis) {
  for (int i = 0; i < part->array->rank; i++)
    if (part->factors[i][axis])
      return true;
  return false;
}

// Whether a buffer holds all of this dimension of a work array, whatever the tile.
bool is_kept_whole(const Tiling *tiling, const Array *array, int dimension) {
  return tiling->keeps_work_arrays_whole && array_is_variable(array) &&
         dimension >= array->home->depth;
}

// What is left of a subscript once the part's motion is taken off; NULL if it moves otherwise.
static Poly offset_in(Plan *plan, const Tiling *tiling, const PartPlan *part, const Access *access,
                      int dimension) {
  const Placement *placement = tiling_placement(tiling, access->statement);
  Poly offset = access->subscripts[dimension];
  for (int axis = 0; axis < tiling->depth; axis++)
    offset = poly_add(plan->arena, offset, -part->factors[dimension][axis], placement->rows[axis]);
  for (int axis = 0; offset && axis < tiling->depth; axis++)
    if (placement->leads[axis] && poly_has_counter(offset, placement->leads[axis]))
      return NULL;
  return offset;
}

static Poly without_inner_counters(Plan *plan, const Tiling *tiling, Poly poly) {
  Poly rest = poly;
  VEC_EACH (addend, &poly->addends)
    if (addend->counter && addend->counter->depth > tiling->outer)
      rest = poly_add(plan->arena, rest, -1, poly_of_addend(plan->arena, *addend));
  return rest;
}

static bool belongs(Plan *plan, const Tiling *tiling, const PartPlan *part, const Access *access) {
  if (part->array != access->array)
    return false;
  for (int i = 0; i < access->array->rank && !is_kept_whole(tiling, access->array, i); i++) {
    Poly mine = offset_in(plan, tiling, part, access, i);
    Poly theirs = offset_in(plan, tiling, part, part->accesses.items[0], i);
    int64_t distance;
    if (!mine ||
        !poly_distance(plan->arena, without_inner_counters(plan, tiling, mine),
                       without_inner_counters(plan, tiling, theirs), &distance) ||
        llabs(distance) > MAX_HALO)
      return false;
  }
  return true;
}

static PartPlan *part_for(Plan *plan, Tiling *tiling, const Access *access) {
  VEC_EACH (part, &tiling->parts)
    if (belongs(plan, tiling, *part, access))
      return *part;
  PartPlan *part = ARENA_NEW(plan->arena, PartPlan);
  *part = (PartPlan){access->array, .index = -1, .unit = -1};
  for (int i = 0; i < access->array->rank && !is_kept_whole(tiling, access->array, i); i++) {
    Poly moved = placement_express(plan, tiling, tiling_placement(tiling, access->statement),
                                   access->subscripts[i]);
    if (!poly_is_affine(moved))
      return NULL;
    for (int axis = 0; axis < tiling->depth; axis++)
      part->factors[i][axis] = (int16_t)poly_factor(moved, &tiling->axes[axis]);
  }
  VEC_PUSH(plan->arena, &tiling->parts, part);
  return part;
}

static bool add_uses(Plan *plan, Tiling *tiling, const Placement *placement) {
  VEC_EACH (entry, &placement->statement->accesses) {
    Access *access = *entry;
    Use *use = ARENA_NEW(plan->arena, Use);
    PartPlan *part = use->part = part_for(plan, tiling, access);
    if (!part)
      return false;
    VEC_PUSH(plan->arena, &part->accesses, access);
    part->is_written |= access->is_write;
    for (int i = 0; i < access->array->rank; i++) {
      use->subscripts[i] = is_kept_whole(tiling, access->array, i)
                               ? placement_express(plan, tiling, placement, access->subscripts[i])
                               : offset_in(plan, tiling, part, access, i);
      for (int axis = 0; axis < tiling->depth; axis++)
        use->subscripts[i] = poly_add(plan->arena, use->subscripts[i], part->factors[i][axis],
                                      poly_of_counter(plan->arena, &tiling->axes[axis]));
      if (!use->subscripts[i])
        return false;
    }
    map_put(plan->arena, &tiling->uses, access, use);
  }
  return true;
}

// A variable that outlives a point needs a buffer, with one axis for each of its dimensions.
static bool can_be_scratch(Plan *plan, const Tiling *tiling, const PartPlan *part) {
  VEC_EACH (other, &tiling->parts)
    if ((*other)->array == part->array && *other != part)
      return false;
  VEC_EACH (access, &part->accesses)
    for (int i = tiling->outer; i < part->array->rank && !is_kept_whole(tiling, part->array, i);
         i++) {
      bool is_axis = false;
      for (int axis = 0; axis < tiling->depth; axis++)
        is_axis |= poly_equal(use_of(tiling, *access)->subscripts[i],
                              poly_of_counter(plan->arena, &tiling->axes[axis]));
      if (!is_axis)
        return false;
    }
  return true;
}

static bool settle_variable(Plan *plan, const Tiling *tiling, PartPlan *part) {
  if (!array_is_variable(part->array) || part->array->home->depth <= tiling->outer)
    return true;
  part->skipped = tiling->outer;
  VEC_EACH (link, &tiling->links)
    part->is_scratch |= link->dependence->source->array == part->array && link->may_cross;
  part->is_local = !part->is_scratch;
  return part->is_local || (!plan->target.is_direct && can_be_scratch(plan, tiling, part));
}

static bool try_parts(Plan *plan, Tiling *tiling) {
  tiling->parts.count = 0;
  if (!add_uses(plan, tiling, tiling->main))
    return false;
  // A statement at the end of an axis cannot tell how its arrays move along it.
  for (int depth = NEST_MAX_DEPTH; depth >= 0; depth--)
    VEC_EACH (placement, &tiling->placements)
      if (*placement != tiling->main && (*placement)->statement->loop->depth == depth &&
          !add_uses(plan, tiling, *placement))
        return false;
  int count = 0;
  VEC_EACH (entry, &tiling->parts) {
    PartPlan *part = *entry;
    if (!settle_variable(plan, tiling, part))
      return false;
    if (array_is_variable(part->array) ? part->is_scratch : part->array->rank)
      part->index = count++;
  }
  VEC_EACH (link, &tiling->links) {
    const PartPlan *source = use_of(tiling, link->dependence->source)->part;
    link->is_clash = source->index >= 0 && source != use_of(tiling, link->dependence->target)->part;
  }
  tiling->band.part_count = (int16_t)count;
  plan->has_crowded_band |= count > BAND_MAX_PARTS;
  return count <= BAND_MAX_PARTS;
}

bool find_parts(Plan *plan, Tiling *tiling) {
  tiling->keeps_work_arrays_whole = false;
  if (try_parts(plan, tiling))
    return true;
  tiling->keeps_work_arrays_whole = !plan->target.has_chip;
  return tiling->keeps_work_arrays_whole && try_parts(plan, tiling);
}
