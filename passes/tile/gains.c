// Judges whether a nest gains from staging, and from what size.
#include "passes/tile/costs.h"

#include "runtime/tiles/cache_plan.h"
#include "runtime/tiles/strips.h"

#include <sys/param.h>

enum {
  BAND_CALL_CYCLES = 4000, // that a run of a band must save, to be sure to pay for the checks
  LEAST_UNCOUNTED_BYTES = 8 << 10, // of a nest whose points are hard to count
  LEAST_STEPS = 4,                 // for tiles in time
  THICK_CACHES = 8,
};
static const double least_gain = 1.25, least_gain_from_unit = 1.1;
const char plan_gains_nothing[] = "tiles would not make it faster";
static const char too_small[] = "it is too small to gain";

static void list_bands(Plan *plan, const Step *step) {
  VEC_EACH (inner, &step->steps)
    list_bands(plan, *inner);
  if (step->tiling)
    VEC_PUSH(plan->arena, &plan->tilings, step->tiling);
}

static double runs_of(const Tiling *tiling) {
  return instances_of(tiling->main->statement, 0) /
         instances_of(tiling->main->statement, tiling->outer);
}

const Piece *faster_kernel(const Tiling *tiling) {
  return tiling->pieces[tiling->band.has_regular ? KERNEL_REGULAR : KERNEL_GENERAL];
}

static double cycles_as_written(const Plan *plan, const Statements *statements, bool is_near) {
  double cycles = 0;
  VEC_EACH (statement, statements)
    cycles += original_cycles(plan, *statement, is_near) * instances_of(*statement, 0);
  return cycles;
}

// Code outside any band counts twice where LLVM would have vectorized it behind checks for overlap.
double cycles_staged(const Plan *plan, const Step *step) {
  if (step->tiling)
    return faster_kernel(step->tiling)->cycles * runs_of(step->tiling);
  double cycles = step->steps.count ? 0 : cycles_as_written(plan, &step->statements, true);
  cycles *= plan->target.has_unit ? 1 : 2;
  VEC_EACH (inner, &step->steps)
    cycles += cycles_staged(plan, *inner);
  return cycles;
}

// Whether the band has a loop, such as one over time, that goes over the same data again and again.
static bool repeats_sweep(const Tiling *tiling) {
  const Loop *loop = tiling->main->leads[0];
  VEC_EACH (access, &tiling->main->statement->accesses)
    for (int i = 0; i < (*access)->array->rank && !array_is_variable((*access)->array); i++)
      if (poly_has_counter((*access)->subscripts[i], loop))
        return false;
  return tiling->depth > 1 && usual_trips(loop) >= LEAST_STEPS;
}

// With a third dimension of space, much of a tile in time is edge, and it pays only later.
static bool is_thick_sweep(const Plan *plan, const Tiling *tiling) {
  return plan->target.vector_bits && !plan->target.has_chip && tiling->depth > 3 &&
         repeats_sweep(tiling);
}

Poly loop_span(Plan *plan, const Loop *loop) {
  Poly span = poly_bound(plan->arena, poly_add(plan->arena, loop->end, -1, loop->start), 0, true);
  for (const Loop *outer = loop; outer; outer = outer->parent)
    if (outer->is_block)
      return NULL;
  return !span && loop->most_trips ? poly_of_constant(plan->arena, loop->most_trips) : span;
}

// Gives false if constants already rule the test out.
static bool require_points(Plan *plan, const Tiling *tiling, double points) {
  bool is_known = true;
  int outer = plan->target.is_direct ? 0 : tiling->outer; // only the runtime costs much in each run
  for (const Loop *loop = tiling->main->statement->loop; loop->depth > outer; loop = loop->parent) {
    Poly span = loop_span(plan, loop);
    int64_t constant;
    if (poly_is_constant(span, &constant))
      points /= (double)MAX(constant, 1);
    else if (span)
      VEC_PUSH(plan->arena, &plan->spans, span);
    else
      points /= usual_trips(loop);
    if (!span && !plan->least_bytes && !plan->target.is_direct)
      plan->least_bytes = LEAST_UNCOUNTED_BYTES;
    is_known &= !span || poly_is_constant(span, &constant);
    // A triangle has half the points of its square.
    Poly trips = poly_add(plan->arena, loop->end, -1, loop->start);
    points *= trips && poly_has_counters(trips) ? 2 : 1;
  }
  plan->least_points = points;
  return !is_known || points <= 1;
}

static bool is_directed(const Tiling *tiling) {
  for (int axis = 0; axis < tiling->depth; axis++)
    if (tiling->axes[axis].tile_size)
      return true;
  return false;
}

static int64_t bytes_of_instance(const Tiling *tiling) {
  int64_t bytes = 0;
  VEC_EACH (part, &tiling->parts)
    bytes += array_is_variable((*part)->array) ? 0 : (*part)->array->element_bytes;
  return MAX(bytes, 1);
}

static bool has_lanes(const Piece *piece) {
  VEC_EACH (inner, &piece->pieces)
    if (has_lanes(*inner))
      return true;
  return !piece->pieces.count && piece->shape.vector >= 0;
}

const Tiling *main_band_in_lanes(const Step *step) {
  const Tiling *main = step->tiling && has_lanes(faster_kernel(step->tiling)) ? step->tiling : NULL;
  VEC_EACH (inner, &step->steps) {
    const Tiling *other = main_band_in_lanes(*inner);
    if (other &&
        (!main || instances_of(other->main->statement, 0) > instances_of(main->main->statement, 0)))
      main = other;
  }
  return main;
}

static const char *judge_for_unit(Plan *plan, double staged) {
  const Tiling *main = main_band_in_lanes(&plan->root);
  bool gains_near = plan->gain >= least_gain_from_unit;
  double written = cycles_as_written(plan, &plan->nest->statements, gains_near);
  if (!main || written < least_gain_from_unit * staged)
    return "its iterations depend on each other, or the vector unit would not speed them up";
  plan->main = main;
  double instances = instances_of(main->main->statement, 0);
  double points = unit_crossover(plan, written / instances, staged / instances);
  if (!gains_near)
    points =
        MAX(points, (double)plan->target.figures->cache.size / (double)bytes_of_instance(main));
  plan->least_lanes =
      is_directed(main) ? 0 : (int64_t)unit_least_length(plan, written / staged) + 1;
  if (!is_directed(main) && !require_points(plan, main, points))
    return too_small;
  find_second_choice(plan, written / least_gain_from_unit);
  return NULL;
}

const char *plan_judge(Plan *plan) {
  const Tiling *main = NULL;
  list_bands(plan, &plan->root);
  VEC_EACH (tiling, &plan->tilings)
    if (!main || faster_kernel(*tiling)->cycles * runs_of(*tiling) >
                     faster_kernel(main)->cycles * runs_of(main))
      main = *tiling;
  if (!main)
    return too_small;
  plan->main = main;
  double written = cycles_as_written(plan, &plan->nest->statements, true),
         staged = cycles_staged(plan, &plan->root);
  plan->gain = written / staged;
  if (plan->target.is_direct)
    return judge_for_unit(plan, staged);
  if (is_directed(main))
    return NULL;
  int64_t cache = plan->target.figures->cache.size;
  cache = cache ? cache : 2 * USUAL_CACHE_BYTES;
  double points, instances = instances_of(main->main->statement, 0);
  if (plan->target.has_chip && main->is_direct)
    return "none of its arrays can be copied, since it may not touch all their elements";
  bool gains_from_afar = (plan->gain > 0.8 && repeats_sweep(main)) ||
                         (!main->outer && cycles_as_written(plan, &plan->nest->statements, false) >=
                                              least_gain * staged);
  if (plan->target.has_chip || (plan->gain < least_gain && gains_from_afar)) {
    plan->least_bytes = cache * (is_thick_sweep(plan, main) ? THICK_CACHES : 1);
    points = (double)plan->least_bytes / (double)bytes_of_instance(main);
  } else if (plan->gain >= least_gain) {
    points = BAND_CALL_CYCLES * instances / (written - staged);
    if (plan->target.vector_bits)
      points =
          MAX(points, crossover_instances(plan, written / instances, staged / instances, cache));
  } else if (main->is_shared && plan->gain > 0.8) {
    double shares = 2.0 * (double)cache / SHARE_BYTES_PER_CYCLE;
    points = shares * instances / staged;
  } else {
    return plan_gains_nothing;
  }
  int jam = piece_with(faster_kernel(main), main->main)->shape.jam;
  plan->jam_span = jam < 0 || plan->target.has_chip ? NULL : loop_span(plan, &main->axes[jam]);
  return require_points(plan, main, points) ? NULL : too_small;
}
