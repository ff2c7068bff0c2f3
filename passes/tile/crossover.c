// Finds the size from which a staged nest beats the original on a vector unit. The estimates of
// costs.c are for long loops. In short ones the original gains, since the processor overlaps one
// run of its inner loop with the next, and the staged form loses to its calls and its diagonals.
#include "passes/tile/costs.h"

#include <math.h>
#include <sys/param.h>

enum {
  // Cycles for each run of a band.
  RUN_CYCLES = 500,
  PART_CYCLES = 250,
  TABLE_CYCLES = 400,    // to check a part's rows
  TURNING_CYCLES = 1500, // for the edges of a part that is transposed

  // The width of what the general kernel runs along diagonals, and around parts that meet.
  DIAGONAL_WIDTH = 30,
  CLASH_WIDTH = 70,

  LONG_RUN = 256, // of a loop, which no longer overlaps with the next
  NEAR_CACHES = 4,
};

static int turned_parts(const Tiling *tiling) {
  uint32_t viewed = tiling->band.viewed[KERNEL_GENERAL] | tiling->band.viewed[KERNEL_REGULAR];
  int count = 0;
  VEC_EACH (part, &tiling->parts)
    count += (*part)->index >= 0 && viewed >> (*part)->index & 1 && is_copied_once(tiling, *part);
  return count;
}

static double call_cycles(const Tiling *tiling) {
  double cycles = RUN_CYCLES + TURNING_CYCLES * turned_parts(tiling);
  VEC_EACH (part, &tiling->parts)
    cycles += (*part)->index < 0 ? 0 : PART_CYCLES + TABLE_CYCLES * (*part)->array->tables;
  return tiling->is_direct ? 0 : cycles;
}

// Divided by the side, this is what each instance costs beyond the regular kernel's cycles.
static double edge_cycles(const Tiling *tiling) {
  static const double cutting_cycles = 0.25;
  if (!tiling->band.has_regular)
    return 0;
  bool has_clashes = false;
  VEC_EACH (link, &tiling->links)
    has_clashes |= link->is_clash;
  double general =
      tiling->pieces[KERNEL_GENERAL]->cycles / instances_of(tiling->main->statement, tiling->outer);
  return (general + cutting_cycles) * (has_clashes ? CLASH_WIDTH : DIAGONAL_WIDTH);
}

// No overlap brings an instance below a cycle.
static double short_loop_cycles(double cycles, double side) {
  static const double least_share = 0.3;
  return MAX(MIN(cycles, 1), cycles * MIN(1, least_share + side / LONG_RUN));
}

// From here on the original waits for memory too.
static double side_beyond_cache(const Statement *statement, int64_t cache_bytes) {
  double side = INFINITY;
  VEC_EACH (access, &statement->accesses) {
    const Array *array = (*access)->array;
    if (!array_is_variable(array) && array->rank)
      side = MIN(side, pow((double)cache_bytes / array->element_bytes, 1.0 / array->rank));
  }
  return MIN(side, (double)cache_bytes);
}

double crossover_instances(const Plan *plan, double written, double staged, int64_t cache_bytes) {
  static const double doubt = 1.15, growth = 1.03;
  const Tiling *main = plan->main;
  double calls = 0, edge = edge_cycles(main), side = 2;
  VEC_EACH (tiling, &plan->tilings)
    calls += (*tiling)->outer >= main->outer ? call_cycles(*tiling) : 0;
  int loops = placement_inner_loops(main, main->main);
  for (int axis = 0; axis < main->depth; axis++)
    loops += main->main->leads[axis] && !loop_is_tiny(main->main->leads[axis]);
  loops = MAX(loops, 1);
  // In and near the cache, walking down columns costs the original less than turning them.
  int turned = turned_parts(main);
  staged += turned;
  double limit = side_beyond_cache(main->main->statement, cache_bytes * (turned ? NEAR_CACHES : 1));
  while (side < limit &&
         short_loop_cycles(written, side) < doubt * staged + edge / side + calls / pow(side, loops))
    side *= growth;
  return pow(side, loops);
}
