// The processor and the bus work side by side, so the busier of them sets the time. To that come
// the stalls: for cache misses, for parts with one buffer, and for the first load and last store.
#include "runtime/tiles/estimate.h"

#include "config/timing.h"
#include "runtime/native/transfers.h"
#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"

// The model copies this many bytes with one read and one write.
enum { COPIED_BYTES = 8 };

typedef struct Tally {
  Problem *problem;
  Draft *draft;
  const Grid *grid;
  double counts[BAND_MAX_DEPTH], means[BAND_MAX_DEPTH]; // of the tiles along each axis
  double iterations[BAND_MAX_DEPTH + 1];                // of the outer 0, 1, ... loops together
  uint32_t cut[BAND_MAX_DEPTH + 1];                     // their axes
  double tile_work, work, stalls, streamed_bytes;
} Tally;

// The box of a part in a usual tile.
typedef struct Footprint {
  double most_bytes, bytes;
  double reaches[BAND_MAX_RANK];
} Footprint;

static double lesser(double a, double b) { return a < b ? a : b; }
static double greater(double a, double b) { return a > b ? a : b; }

// A subscript that stays within fewer elements than its last axis has points shows a skew.
static void note_skew(Problem *problem, const Subscript *subscript, uint32_t axes) {
  int axis = 31 - __builtin_clz(axes), factor = __builtin_abs(subscript->factors[axis]);
  Word core = (problem->values[subscript->last] - problem->values[subscript->first]) / factor + 1;
  if (!problem->band->axes[axis].is_skewed || problem->skewed >> axis & 1 || core < 1 ||
      core >= problem->lengths[axis])
    return;
  problem->skewed |= 1U << axis;
  problem->cores[axis] = core;
  for (int earlier = 0; earlier < axis; earlier++)
    problem->slants[axis][earlier] =
        (float)__builtin_abs(subscript->factors[earlier]) / (float)factor;
}

static void note_part(Problem *problem, int index) {
  const Part *part = &problem->band->parts[index];
  int moved = 0;
  problem->moving[index] = 0;
  for (int i = 0; i < part->rank; i++) {
    uint32_t axes = form_axes(part->subscripts[i].factors, problem->band->depth);
    problem->moving[index] |= problem->moving_subscript[index][i] = (uint8_t)axes;
    moved += axes != 0;
    if (axes & (axes - 1))
      note_skew(problem, &part->subscripts[i], axes);
  }
  problem->sparse |= (uint32_t)(moved > __builtin_popcount(problem->moving[index])) << index;
  problem->estimate_effort += OVERHEAD_DRAFT_PART + (Word)OVERHEAD_DRAFT_DIMENSION * part->rank;
}

void pagelane_problem_start(Problem *problem, const Band *band, const Word *values,
                            const Figures *figures) {
  problem->band = band;
  problem->values = values;
  problem->figures = figures;
  problem->skewed = problem->sparse = 0;
  problem->effort = 0;
  problem->estimate_effort = OVERHEAD_DRAFT + (Word)OVERHEAD_DRAFT_DIMENSION * band->depth;
  for (int axis = 0; axis < band->depth; axis++)
    problem->cores[axis] = problem->lengths[axis] = axis_length(&band->axes[axis], values);
  for (int part = 0; part < band->part_count; part++)
    note_part(problem, part);
  problem->points = 1;
  for (int axis = 0; axis < band->depth; axis++)
    problem->points *= (double)problem->cores[axis];
  problem->miss_cycles =
      (double)timing_transfer_end(figures, 0, 0, timing_bus_cycles(figures, figures->cache.line));
  // Domains that differ, and skewed ones, have bounds to test in each tile.
  int tested = band->domain_count > 1 || problem->skewed ? band->domain_count : 0;
  int bounds = 1 + 2 * __builtin_popcount(problem->skewed);
  problem->tile_overhead = OVERHEAD_TILE + tested * (OVERHEAD_DOMAIN + OVERHEAD_BOUND * bounds) +
                           band->has_regular * (OVERHEAD_BOX + OVERHEAD_BOUND * band->depth);
}

static double count_tiles(const Problem *problem, const Word *sizes, int axis) {
  if (sizes[axis] >= problem->lengths[axis] || !(problem->skewed >> axis & 1))
    return (double)divide_up(problem->lengths[axis], sizes[axis]);
  // The grid meets a slanted edge anywhere, which costs a tile more.
  double span = (double)(problem->cores[axis] + sizes[axis] - 1);
  for (int earlier = 0; earlier < axis; earlier++)
    span += problem->slants[axis][earlier] * (double)(sizes[earlier] - 1);
  return lesser(span / (double)sizes[axis], (double)divide_up(problem->lengths[axis], sizes[axis]));
}

static void tally_loops(Tally *t, Grid *grid) {
  const Problem *problem = t->problem;
  const Band *band = problem->band;
  double point_cycles = band->point_cycles;
  grid->levels = 0;
  t->iterations[0] = 1;
  t->cut[0] = 0;
  for (int i = 0; i < band->depth; i++) {
    int axis = t->draft->order[i];
    Word size = grid->sizes[axis] = t->draft->sizes[axis];
    t->counts[axis] = count_tiles(problem, t->draft->sizes, axis);
    double run = (double)problem->cores[axis] / t->counts[axis];
    t->means[axis] = problem->skewed >> axis & 1 ? (double)size : run;
    point_cycles += band->axes[axis].start_cycles / run;
    if (size >= problem->lengths[axis])
      continue;
    grid->order[grid->levels++] = (uint8_t)axis;
    t->cut[grid->levels] = t->cut[grid->levels - 1] | 1U << axis;
    t->iterations[grid->levels] = t->iterations[grid->levels - 1] * t->counts[axis];
  }
  t->work = problem->points * point_cycles + t->iterations[grid->levels] * problem->tile_overhead;
  t->tile_work = t->work / t->iterations[grid->levels];
}

static Footprint footprint_of(const Tally *t, int index, const Word *lengths) {
  const Part *part = &t->problem->band->parts[index];
  const Word *values = t->problem->values;
  Footprint footprint;
  footprint.most_bytes = footprint.bytes = part->element_bytes;
  for (int i = 0; i < part->rank; i++) {
    const Subscript *subscript = &part->subscripts[i];
    Word most = values[subscript->high] - values[subscript->low] + 1;
    double usual = (double)most;
    EACH_BIT (axis, t->problem->moving_subscript[index][i]) {
      int factor = __builtin_abs(subscript->factors[axis]);
      most += factor * (lengths[axis] - 1);
      usual += factor * (t->means[axis] - 1);
    }
    most = word_max(word_min(most, values[subscript->last] - values[subscript->first] + 1), 1);
    footprint.most_bytes *= (double)most;
    footprint.bytes *= footprint.reaches[i] = greater(lesser(usual, (double)most), 1);
  }
  return footprint;
}

// A part that the cache cannot hold is fetched again at each step that does not move it.
static void tally_misses(Tally *t, int index, const Footprint *footprint, double visits) {
  const Problem *problem = t->problem;
  const Part *part = &problem->band->parts[index];
  double line = (double)problem->figures->cache.line, run = footprint->reaches[part->rank - 1];
  double pitch = lesser((double)part_pitch(problem->values, part, part->rank - 1), line);
  double lines = footprint->bytes / part->element_bytes / run * (1 + (run - 1) * pitch / line);
  double touched = 1, steps = 1;
  for (int axis = 0; axis < problem->band->depth; axis++)
    if (problem->moving[index] >> axis & 1) {
      touched *= t->means[axis];
      steps *= t->counts[axis];
    } else {
      steps *= (double)problem->cores[axis];
    }
  lines = problem->sparse >> index & 1 ? touched : lines;
  double misses =
      lines * (2 * lines * line > (double)problem->figures->cache.size ? steps : visits);
  t->stalls += misses * problem->miss_cycles;
  t->draft->bus_bytes += misses * line * (1 + part->is_written);
}

// The share of its box that a part takes over from the one before. Notes which dimensions slide.
static double kept_share(const Tally *t, int index, const Footprint *footprint, int axis,
                         uint32_t *sliding) {
  const Part *part = &t->problem->band->parts[index];
  double share = 1 - 1 / t->counts[axis];
  for (int i = 0; i < part->rank && share > 0; i++)
    if (t->problem->moving_subscript[index][i] >> axis & 1) {
      share *= 1 - __builtin_abs(part->subscripts[i].factors[axis]) * t->means[axis] /
                       footprint->reaches[i];
      *sliding |= 1U << i;
    }
  *sliding = share > 0 ? *sliding : 0;
  return greater(share, 0);
}

// One transfer covers a run and one more dimension, if both are packed in the buffer.
static double transfers_for(const Tally *t, const Part *part, const Footprint *footprint,
                            uint32_t sliding) {
  int covered = part->rank - 1;
  bool has_runs = part_pitch(t->problem->values, part, covered) == part->element_bytes;
  if (has_runs || footprint->reaches[covered] <= 1)
    covered -= !(sliding >> covered & 1);
  double transfers = 1;
  for (int i = 0; i < covered || i < part->tables; i++)
    transfers *= footprint->reaches[i];
  return transfers;
}

static double change_operations(const Tally *t, const Part *part, const Footprint *footprint,
                                int ways, uint32_t sliding) {
  int checks = 2 * (part->owned.count * OVERHEAD_BOUND + (part->lowest >= 0) * OVERHEAD_ROW);
  double transfers = OVERHEAD_TRANSFER * transfers_for(t, part, footprint, sliding);
  // A box that slides leaves a slab behind in each dimension that moves.
  int slabs = sliding ? __builtin_popcount(sliding) : 1;
  return OVERHEAD_CHANGE + OVERHEAD_SUBSCRIPT * part->rank + slabs * checks +
         ways * ((slabs + (sliding != 0)) * OVERHEAD_REGION + transfers);
}

static double carry_operations(const Part *part, const Footprint *footprint, double kept,
                               uint32_t sliding) {
  double rows = footprint->bytes / part->element_bytes / footprint->reaches[part->rank - 1];
  return OVERHEAD_REGION + OVERHEAD_ROW + footprint->bytes * kept * 2 / COPIED_BYTES +
         OVERHEAD_TRANSFER * rows * (sliding >> (part->rank - 1) ? 1 : kept);
}

static void tally_transfers(Tally *t, int index, const Footprint *footprint, Lodging *lodging) {
  const Problem *problem = t->problem;
  const Part *part = &problem->band->parts[index];
  int level = lodging->level, ways = (!part->is_fresh || lodging->revisiting) + part->is_written;
  bool may_stream = level && lodging->home == HOME_CHIP && !problem->is_lean;
  bool is_streamed = may_stream && (level == t->grid->levels || t->draft->streamed >> index & 1);
  uint32_t sliding = 0;
  double visits = t->iterations[level];
  double kept =
      is_streamed ? kept_share(t, index, footprint, t->grid->order[level - 1], &sliding) : 0;
  double bytes = ways * footprint->bytes * (1 - kept);
  double cycles = bytes / problem->figures->memory.bandwidth;
  double latency = (double)(ways * problem->figures->memory.latency);
  lodging->buffers += is_streamed ? ways : 0;
  t->draft->lasting |= (uint32_t)(may_stream && level < t->grid->levels) << index;
  t->draft->bus_bytes += visits * bytes;
  t->draft->stored_bytes += part->is_written ? visits * bytes / ways : 0;
  t->work += visits * change_operations(t, part, footprint, ways, sliding);
  t->work += sliding ? visits * carry_operations(part, footprint, kept, sliding) : 0;
  if (lodging->home == HOME_SPILL) {
    t->stalls += visits * bytes / (double)problem->figures->cache.line * problem->miss_cycles;
  } else if (!is_streamed) {
    t->stalls += visits * (cycles + latency);
  } else {
    // It has only one tile's time to arrive.
    double late = level < t->grid->levels ? greater(cycles + latency - t->tile_work, 0) : 0;
    t->streamed_bytes += (visits - 1) * bytes;
    t->stalls += cycles / (1 - kept) + visits * late;
  }
}

static void tally_part(Tally *t, int index, Lodging *lodging) {
  const Problem *problem = t->problem;
  const Part *part = &problem->band->parts[index];
  Word lengths[BAND_MAX_DEPTH];
  lodging->home = problem->homes[index];
  lodging->level = grid_part_level(t->grid, part, problem->moving[index]);
  lodging->revisiting = t->cut[lodging->level] & ~problem->moving[index];
  lodging->buffers = lodging->home != HOME_ARRAY;
  if (part->is_scratch)
    grid_lengths(t->grid, problem->band, problem->values, lodging->level, lengths);
  Footprint footprint = footprint_of(t, index, part->is_scratch ? lengths : t->grid->sizes);
  lodging->bytes = round_up((Word)lesser(footprint.most_bytes, INTPTR_MAX / 4 + 1), ONCHIP_GRAIN);
  if (lodging->home == HOME_ARRAY)
    tally_misses(t, index, &footprint, t->iterations[lodging->level]);
  else if (!part->is_scratch)
    tally_transfers(t, index, &footprint, lodging);
  t->draft->bytes[lodging->home] += (double)lodging->bytes * lodging->buffers;
}

// The last tile of the innermost loop may be too short to hide the transfers of a whole one.
static double short_tile_stalls(const Tally *t, double tile_bus_cycles) {
  int levels = t->grid->levels, axis = levels ? t->grid->order[levels - 1] : 0;
  if (!levels || t->problem->skewed >> axis & 1)
    return 0;
  double size = (double)t->grid->sizes[axis];
  double last = (double)t->problem->lengths[axis] - (t->counts[axis] - 1) * size;
  double late = lesser(tile_bus_cycles, t->tile_work) - t->tile_work * last / size;
  return greater(late, 0) * (t->iterations[levels - 1] - 1);
}

void pagelane_estimate(Problem *problem, Draft *draft, ChipPlan *plan) {
  Tally t;
  t.problem = problem;
  t.draft = draft;
  t.grid = &plan->grid;
  t.stalls = t.streamed_bytes = 0;
  draft->bytes[HOME_ARRAY] = draft->bytes[HOME_CHIP] = draft->bytes[HOME_SPILL] = 0;
  draft->bus_bytes = draft->stored_bytes = 0;
  draft->lasting = 0;
  tally_loops(&t, &plan->grid);
  for (int part = 0; part < problem->band->part_count; part++)
    tally_part(&t, part, &plan->lodgings[part]);
  // A tile whose work is shorter than the latency cannot hide it.
  double tiles = t.iterations[plan->grid.levels];
  double bus = t.streamed_bytes / problem->figures->memory.bandwidth;
  double waiting = (bus + t.work + tiles * (double)problem->figures->memory.latency) / 2;
  draft->cycles =
      greater(greater(t.work, bus), waiting) + t.stalls + short_tile_stalls(&t, bus / tiles);
  problem->effort += problem->estimate_effort;
}
