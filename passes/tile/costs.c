// Estimates the cycles of a statement, to compare ways of running it. On a scalar machine they are
// the model's operations. The figures for a vector unit are those of recent x86 and Arm cores.
#include "passes/tile/costs.h"

#include <sys/param.h>

enum {
  USUAL_TRIPS = 128,
  HELD_TRIPS = 48,     // over which a value in a register spreads its load and store
  CACHE_BANDWIDTH = 24 // bytes a cycle from the second level
};

double usual_trips(const Loop *loop) {
  if (loop->is_block)
    return 1;
  return loop->most_trips ? (double)MIN(loop->most_trips, USUAL_TRIPS) : USUAL_TRIPS;
}

double instances_of(const Statement *statement, int outer) {
  double instances = 1;
  for (const Loop *loop = statement->loop; loop->depth > outer; loop = loop->parent)
    instances *= usual_trips(loop);
  return instances;
}

int statement_lanes(const Plan *plan, const Statement *statement) {
  if (plan->target.has_unit)
    return (int)plan->target.figures->vector.length;
  int bytes = 1;
  VEC_EACH (access, &statement->accesses)
    bytes = MAX(bytes, (*access)->array->element_bytes);
  return MAX(1, plan->target.vector_bits / 8 / MAX(bytes, 2));
}

// Whether the two lie in one row, the second `*distance` further on.
static bool are_in_row(const Access *first, const Access *second, int64_t *distance) {
  int last = first->array->rank - 1;
  bool is_near = first->array == second->array && last >= 0;
  for (int i = 0; is_near && i < last; i++)
    is_near = poly_equal(first->subscripts[i], second->subscripts[i]);
  Arena arena = {0};
  is_near =
      is_near && poly_distance(&arena, second->subscripts[last], first->subscripts[last], distance);
  arena_free(&arena);
  return is_near;
}

// Whether an earlier access of the statement brings in the same cache lines.
static bool follows_neighbour(const Access *access) {
  int64_t distance;
  for (Access *const *other = access->statement->accesses.items; *other != access; other++)
    if (are_in_row(access, *other, &distance))
      return true;
  return false;
}

static bool has_neighbour(const Access *access) {
  int64_t distance;
  VEC_EACH (other, &access->statement->accesses)
    if (are_in_row(access, *other, &distance) && distance == 1)
      return true;
  return false;
}

// The cycles that each part of the processor is busy.
typedef struct Load {
  double arithmetic, issue, fetch;
} Load;

static Load memory_load(const Plan *plan, const Access *access, const Motion *motion,
                        double lanes) {
  int unit = wanted_unit(plan, access, motion);
  Stride across = stride_along(access, motion, motion->vector, unit);
  Stride along = stride_along(access, motion, motion->innermost, unit);
  if (!plan->target.vector_bits)
    return (Load){.issue = 1 + (along == STRIDE_FAR) * (unit >= 0 ? 1 : 20)};
  if (across == STRIDE_NONE && along == STRIDE_NONE && !is_held_in_register(access, motion))
    return (Load){.issue = motion->vector ? 1 / usual_trips(motion->vector) : 0.5};
  double issue = access->is_write ? 1 : 0.5;
  double fetch = (double)access->array->element_bytes / CACHE_BANDWIDTH;
  // A line for each element, unless something walks along it. Without tiles it comes from afar.
  bool walks = across == STRIDE_UNIT || across == STRIDE_SHORT || along == STRIDE_UNIT ||
               along == STRIDE_SHORT ||
               stride_along(access, motion, motion->jam, unit) == STRIDE_UNIT;
  if (!walks)
    fetch = motion->tiling || motion->is_near ? 1.5 : 4;
  // The processor prefetches one long row better than several in turn.
  fetch *= follows_neighbour(access) ? 0 : streams_across_rows(access, motion) ? 1.6 : 1;
  // LLVM keeps what the iteration before has read or written in a register.
  if (!motion->vector && !motion->tiling && !access->is_write && along == STRIDE_UNIT &&
      has_neighbour(access))
    return (Load){0};
  if (!motion->vector)
    return (Load){0, issue, fetch};
  if (across == STRIDE_NONE)
    return (Load){0, issue / lanes / 2, fetch / lanes / 2};
  if (across == STRIDE_FAR)
    return (Load){0.5, 3.5 * issue, fetch};
  return across == STRIDE_UNIT ? (Load){0, issue / lanes, fetch}
                               : (Load){2 / lanes, 3 * issue / lanes, fetch};
}

double access_share(const Plan *plan, const Access *access, const Motion *motion, double trips) {
  double share =
      motion->jam && dimension_moved(access, motion, motion->jam) == -1 ? 1.0 / motion->copies : 1;
  share /= motion->broad && dimension_moved(access, motion, motion->broad) == -1 ? BREADTH : 1;
  // Copies share a load that they all make, but each stores for itself.
  if (!is_held_in_register(access, motion) &&
      (access->is_write || (!access->is_certain && !access->edges.count)))
    return 1;
  // See emit_trails.c. Jammed rows read each other's, but for the outer two.
  const Access *write = access->statement->write;
  int64_t distance;
  if (motion->tiling && access != write &&
      use_of(motion->tiling, access)->part == use_of(motion->tiling, write)->part &&
      stride_along(access, motion, motion->innermost, -1) == STRIDE_UNIT)
    return are_in_row(access, write, &distance) ? distance <= 0 : share / motion->copies;
  if (!is_held_in_register(access, motion))
    return share;
  return array_is_variable(access->array) && wanted_unit(plan, access, motion) < 0 ? 0
                                                                                   : share / trips;
}

// The first access of a part pays for transposing it into its view, and back.
static double turning_cycles(const Plan *plan, const Statement *statement, const Motion *motion) {
  static const double cycles_per_byte = 0.05, cycles_per_element = 0.35;
  static const double unprefetched = 0.3; // what scattered stores cost beyond scattered loads
  double cycles = 0;
  for (int i = 0; motion->tiling && i < statement->accesses.count; i++) {
    const Access *access = statement->accesses.items[i];
    const PartPlan *part = use_of(motion->tiling, access)->part;
    if (part->accesses.items[0] == access && is_copied_once(motion->tiling, part) &&
        wanted_unit(plan, access, motion) >= 0)
      cycles += (1 + (!part->is_written          ? 0
                      : part->accesses.count > 1 ? 1
                                                 : unprefetched)) *
                (cycles_per_element + cycles_per_byte * part->array->element_bytes);
  }
  return cycles;
}

double statement_cycles(const Plan *plan, const Statement *statement, const Motion *motion) {
  static const double unhidden = 0.3; // of the work beside the busiest part
  if (plan->target.has_unit)
    return unit_statement_cycles(plan, statement, motion);
  double lanes =
      motion->vector ? MIN(statement_lanes(plan, statement), usual_trips(motion->vector)) : 1;
  double trips = HELD_TRIPS;
  VEC_EACH (access, &statement->accesses)
    trips = streams_across_rows(*access, motion) ? STREAMED_ROWS : trips;
  trips = motion->innermost ? MIN(trips, usual_trips(motion->innermost)) : trips;
  Load load = {.arithmetic = arithmetic_cycles(statement, plan->target.vector_bits ? lanes : 0)};
  VEC_EACH (access, &statement->accesses) {
    double share = access_share(plan, *access, motion, trips);
    Load more = memory_load(plan, *access, motion, lanes);
    load = (Load){load.arithmetic + share * more.arithmetic, load.issue + share * more.issue,
                  load.fetch + share * more.fetch};
  }
  double all = load.arithmetic + load.issue + load.fetch;
  // A block that moves along its rows finds them only once.
  if (motion->broad && stride_along(statement->write, motion, motion->broad, -1) == STRIDE_FAR)
    all += 0.1;
  if (!plan->target.vector_bits)
    return all + 2.0 / motion->copies / (motion->broad ? BREADTH : 1);
  double busiest = MAX(load.arithmetic, MAX(load.issue, load.fetch));
  return turning_cycles(plan, statement, motion) + busiest + unhidden * (all - busiest) +
         (0.1 / lanes +
          (motion->vector && !motion->innermost ? 6 / usual_trips(motion->vector) : 0)) /
             motion->copies;
}

static bool is_paired(const Access *access, const Statement *other) {
  int64_t distance;
  VEC_EACH (partner, &other->accesses)
    if ((*partner)->is_write == access->is_write && are_in_row(access, *partner, &distance) &&
        (distance == 1 || distance == -1))
      return true;
  return false;
}

// Whether another statement does the like with the other half of each pair of elements, as for the
// parts of a complex number. LLVM then runs the two in one vector.
static bool has_twin(const Plan *plan, const Statement *statement, const Motion *motion) {
  VEC_EACH (entry, &plan->nest->statements) {
    const Statement *other = *entry;
    if (other == statement || other->loop != statement->loop || other->guard || statement->guard ||
        other->accesses.count != statement->accesses.count)
      continue;
    VEC_EACH (access, &statement->accesses)
      if (!array_is_variable((*access)->array) && ir_is_floating((*access)->type) &&
          stride_along(*access, motion, motion->innermost, -1) > STRIDE_UNIT &&
          is_paired(*access, other))
        return true;
  }
  return false;
}

// LLVM unrolls tiny loops, and vectorizes the next one if nothing recurs in it.
double original_cycles(const Plan *plan, const Statement *statement, bool is_near) {
  static const double twins_share = 0.55;
  const Loop *loop = statement->loop;
  while (loop->depth > 1 && loop_is_tiny(loop))
    loop = loop->parent;
  if (!loop->depth)
    return 1;
  Motion plain = {.innermost = loop, .copies = 1, .is_near = is_near};
  if (plan->target.has_unit) // LLVM's own vectorizers are off
    return statement_cycles(plan, statement, &plain);
  plain.has_unit_increments = plan->target.vector_bits;
  Motion in_lanes = plain;
  for (const Loop *lanes = loop; lanes->depth && plan->target.vector_bits; lanes = lanes->parent)
    if (lanes->is_vp) {
      in_lanes.vector = lanes;
      in_lanes.has_unit_increments = false;
      return statement_cycles(plan, statement, &in_lanes);
    }
  double chain = 0;
  VEC_EACH (entry, &plan->dependences) {
    const Dependence *dependence = *entry;
    if (dependence->is_carried && dependence->level == loop->depth - 1 &&
        loop_encloses(loop, dependence->source->statement->loop) && !is_reorderable_sum(dependence))
      chain = MAX(chain, recurrence_cycles(dependence));
  }
  int sharing = 0;
  VEC_EACH (other, &plan->nest->statements)
    sharing += loop_encloses(loop, (*other)->loop);
  double scalar = statement_cycles(plan, statement, &plain);
  if (!plan->target.vector_bits)
    return scalar;
  scalar *= has_twin(plan, statement, &plain) ? twins_share : 1;
  if (chain)
    return MAX(scalar, chain / sharing);
  in_lanes.vector = loop;
  return MIN(scalar, statement_cycles(plan, statement, &in_lanes));
}
