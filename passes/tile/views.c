// How an access moves through memory in the innermost loops, and whether a copy would move better.
#include "passes/tile/costs.h"

#include <stdlib.h>

enum { LEAST_REUSE = 12 }; // that pays for a copy

static const Poly *subscripts_of(const Access *access, const Motion *motion) {
  return motion->tiling ? use_of(motion->tiling, access)->subscripts : access->subscripts;
}

int dimension_moved(const Access *access, const Motion *motion, const Loop *loop) {
  int moved = -1;
  for (int i = 0; loop && i < access->array->rank; i++)
    if (poly_has_counter(subscripts_of(access, motion)[i], loop))
      moved = moved == -1 ? i : -2;
  return moved;
}

// False if it is not known. In `x[i * increment]`, where no counter moves within a step, the
// increment is usually 1, and LLVM compiles a second loop for that case.
static bool pitch_of(const Access *access, const Motion *motion, int dimension, int64_t *pitch) {
  const Array *array = access->array;
  Poly bytes = array->pitches[dimension];
  if (poly_is_constant(bytes, pitch))
    return true;
  if (!motion->has_unit_increments || bytes->addends.count != 1)
    return false;
  for (int i = dimension + 1; i < array->rank; i++)
    if (poly_has_counters(access->subscripts[i]))
      return false;
  *pitch = llabs(bytes->addends.items[0].factor);
  return true;
}

Stride stride_along(const Access *access, const Motion *motion, const Loop *loop, int unit) {
  const Array *array = access->array;
  int moved = dimension_moved(access, motion, loop);
  int64_t pitch = array->element_bytes;
  if (moved == -1)
    return STRIDE_NONE;
  bool has_edges = access->edges.count && (!motion->tiling || motion->kernel == KERNEL_GENERAL);
  if (has_edges && loop == motion->vector &&
      (moved < 0 || !poly_equal(access->exact[moved], access->subscripts[moved])))
    return STRIDE_FAR;
  if (moved < array->tables && unit < 0)
    return STRIDE_FAR;
  if (moved < 0 ||
      (unit >= 0 ? moved != unit
                 : !array_is_variable(array) && !pitch_of(access, motion, moved, &pitch)))
    return STRIDE_FAR;
  int64_t elements =
      llabs(poly_factor(subscripts_of(access, motion)[moved], loop)) * pitch / array->element_bytes;
  return elements == 1 ? STRIDE_UNIT : elements <= 4 ? STRIDE_SHORT : STRIDE_FAR;
}

bool is_held_in_register(const Access *access, const Motion *motion) {
  if (array_is_variable(access->array) &&
      (!motion->tiling || use_of(motion->tiling, access)->part->is_local))
    return true;
  // One that the loop may never touch cannot be loaded ahead.
  bool is_sure = array_is_variable(access->array);
  VEC_EACH (other, &access->statement->accesses)
    is_sure |= (*other)->is_certain && access_same_element(*other, access);
  return is_sure && motion->innermost && dimension_moved(access, motion, motion->innermost) == -1;
}

static bool is_reused(const Tiling *tiling, const PartPlan *part) {
  for (int axis = 0; axis < tiling->depth; axis++)
    if (!part_moves_along(part, axis) && usual_trips(&tiling->axes[axis]) >= LEAST_REUSE)
      return true;
  return false;
}

static bool may_pack(const Motion *motion, const PartPlan *part) {
  bool is_array_written = false;
  VEC_EACH (other, &motion->tiling->parts)
    is_array_written |= (*other)->array == part->array && (*other)->is_written;
  return part->can_copy &&
         (!is_array_written || part->is_written || motion->kernel == KERNEL_REGULAR);
}

// Such a copy is made anew for each box, so it pays only by turning rows into lanes.
bool is_copied_once(const Tiling *tiling, const PartPlan *part) {
  return !part->is_scratch && (part->is_written || !is_reused(tiling, part));
}

static bool can_be_turned(const Tiling *tiling, const PartPlan *part) {
  bool walks_rows = false;
  for (int axis = 0; axis < tiling->depth; axis++)
    walks_rows |= abs(part->factors[part->array->rank - 1][axis]) == 1 &&
                  usual_trips(&tiling->axes[axis]) >= LEAST_REUSE;
  return walks_rows && part->array->rank > 1 && part->array->element_bytes >= 4;
}

static int best_unit(const Access *access, const Motion *motion) {
  const Loop *loops[] = {motion->vector, motion->innermost, motion->jam};
  for (int i = 0; i < COUNT_OF(loops); i++) {
    int moved = dimension_moved(access, motion, loops[i]);
    if (moved != -1)
      return moved < 0 ? access->array->rank - 1 : moved;
  }
  return access->array->rank - 1;
}

int wanted_unit(const Plan *plan, const Access *access, const Motion *motion) {
  const PartPlan *part = motion->tiling ? use_of(motion->tiling, access)->part : NULL;
  if (!part || part->index < 0 || plan->target.is_direct)
    return -1;
  if (plan->target.has_chip)
    return part->can_copy ? access->array->rank - 1 : -1;
  int unit = part->unit >= 0 ? part->unit : best_unit(access, motion);
  if (part->is_scratch)
    return unit;
  if (!may_pack(motion, part) || is_held_in_register(access, motion))
    return -1;
  if (is_copied_once(motion->tiling, part) && part->unit < 0 &&
      (stride_along(access, motion, motion->vector, -1) != STRIDE_FAR ||
       !can_be_turned(motion->tiling, part)))
    return -1;
  if (part->is_written && part->unit >= 0)
    return unit;
  if (stride_along(access, motion, motion->vector, -1) > STRIDE_UNIT)
    return stride_along(access, motion, motion->vector, unit) == STRIDE_UNIT ? unit : -1;
  if (stride_along(access, motion, motion->innermost, -1) != STRIDE_FAR)
    return -1;
  // Rows that are already contiguous are only brought closer together.
  bool is_contiguous = stride_along(access, motion, motion->jam, -1) == STRIDE_UNIT;
  return is_contiguous && part->unit < 0 && dimension_moved(access, motion, motion->vector) == -1
             ? access->array->rank - 1
             : unit;
}

bool streams_across_rows(const Access *access, const Motion *motion) {
  return motion->tiling && motion->vector && !array_is_variable(access->array) &&
         stride_along(access, motion, motion->vector, -1) != STRIDE_FAR &&
         !is_reused(motion->tiling, use_of(motion->tiling, access)->part) &&
         stride_along(access, motion, motion->vector, -1) != STRIDE_NONE &&
         stride_along(access, motion, motion->innermost, -1) == STRIDE_FAR;
}
