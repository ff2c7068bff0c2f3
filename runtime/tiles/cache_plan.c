// Shortens the axes that cost least, until what a kernel comes back to fits the cache. Loops that
// leave the buffers as they are go innermost.
#include "runtime/tiles/cache_plan.h"

#include "runtime/tiles/memory.h"

enum { LEAST_SLANT = 8 };

// Of the cache, for: what a kernel comes back to; buffers that are used only once; and all buffers,
// or all that a skewed tile touches, since the next tile wants some of that.
static const double reused_share = 0.6, passing_share = 0.125, touched_share = 2;

typedef struct Planner {
  CachePlan *plan;
  const Job *job;
  const Band *band;
  double cache_bytes;
  uint32_t moving[BAND_MAX_PARTS];
  bool is_skewed;
} Planner;

static double tile_bytes(const Planner *p, int index) {
  return pagelane_job_part_bytes(p->job, index, p->plan->grid.sizes);
}

static double overflow(double bytes, double room) { return bytes > room ? bytes / room - 1 : 0; }

// By how much the present tiles are too large; 0 if they fit.
static double excess(const Planner *p) {
  const Band *band = p->band;
  Word steps[BAND_MAX_DEPTH]; // two of the kernel's outermost loop
  for (int axis = 0; axis < band->depth; axis++) {
    Word size = p->plan->grid.sizes[axis];
    steps[axis] =
        band->axes[axis].is_outermost ? word_min(size, (Word)2 * band->axes[axis].grain) : size;
  }
  double reused = 0, passing = 0, touched = 0;
  for (int part = 0; part < band->part_count; part++) {
    bool is_buffered = p->job->buffered >> part & 1;
    double bytes = is_buffered || p->is_skewed ? tile_bytes(p, part) : 0;
    reused += pagelane_job_part_bytes(p->job, part, steps);
    passing += is_buffered && p->moving[part] == (1U << band->depth) - 1 ? bytes : 0;
    touched += bytes;
  }
  return overflow(reused, reused_share * p->cache_bytes) +
         overflow(passing, passing_share * p->cache_bytes) +
         overflow(touched, touched_share * p->cache_bytes);
}

// The next smaller size that divides the axis evenly.
static Word shorter(const Planner *p, int axis, bool is_far_too_long) {
  Word grain = p->band->axes[axis].grain, length = p->job->lengths[axis];
  Word size = word_min(p->plan->grid.sizes[axis], p->job->cores[axis]);
  size = word_max(grain, (is_far_too_long ? size / 2 : size - divide_up(size, 4)) / grain * grain);
  return round_up(divide_up(length, divide_up(length, size)), grain);
}

static bool shrink(const Planner *p) {
  Word *sizes = p->plan->grid.sizes, best_size = 0;
  double before = excess(p), least = 0;
  double cycles = before > 0 ? pagelane_job_point_cycles(p->job, sizes) : 0;
  int best = -1;
  for (int axis = 0; before > 0 && axis < p->band->depth; axis++) {
    Word size = sizes[axis], trial = shorter(p, axis, before > 1);
    if (p->band->axes[axis].size || trial >= size)
      continue;
    sizes[axis] = trial;
    double relief = (before - excess(p)) / (before + 1);
    double price = (pagelane_job_point_cycles(p->job, sizes) - cycles) / relief;
    sizes[axis] = size;
    if (relief > 0.01 && (best < 0 || price < least)) {
      best = axis;
      best_size = trial;
      least = price;
    }
  }
  if (best >= 0)
    sizes[best] = best_size;
  return best >= 0;
}

// A tile that slants across a whole array would get no smaller by being narrower.
static void limit_slant(const Planner *p) {
  Word *sizes = p->plan->grid.sizes, most = INTPTR_MAX;
  for (int index = p->band->depth; index--;) {
    const Axis *axis = &p->band->axes[index];
    if (axis->is_skewed)
      most = word_min(most, word_max(p->job->cores[index] / 8, LEAST_SLANT));
    else if (!axis->size && !axis->is_parallel && most < sizes[index])
      sizes[index] = word_min(sizes[index], round_up(most, axis->grain));
  }
}

static void choose_sizes(const Planner *p) {
  double bytes = 0;
  for (int part = 0; part < p->band->part_count; part++)
    bytes += pagelane_job_part_bytes(p->job, part, p->job->lengths);
  for (int index = 0; index < p->band->depth; index++) {
    const Axis *axis = &p->band->axes[index];
    // Rows that are in the cache already need no prefetcher to follow them.
    Word most = axis->size || bytes > reused_share * p->cache_bytes
                    ? axis_largest_size(axis, p->job->values)
                    : INTPTR_MAX;
    Word length = p->job->lengths[index];
    if (axis->limit && most > axis->limit)
      most = divide_up(length, divide_up(length, axis->limit));
    p->plan->grid.sizes[index] = word_min(length, most);
    p->plan->grid.anchors[index] = p->job->values[axis->first];
  }
  if (p->is_skewed && excess(p) > 0)
    limit_slant(p);
  while (bytes > passing_share * p->cache_bytes && shrink(p)) {
  }
}

// What each step along the axis costs in copies. Scratch counts most, since its buffer would grow.
static double refill_bytes(const Planner *p, int axis) {
  double bytes = 0;
  EACH_BIT (index, p->plan->buffered) {
    const Part *part = &p->band->parts[index];
    bool goes_along_rows = part->subscripts[part->rank - 1].factors[axis];
    if (p->moving[index] >> axis & 1)
      bytes += (tile_bytes(p, (int)index) - goes_along_rows) * (part->is_scratch ? 1e9 : 1);
  }
  return bytes;
}

static void order_loops(const Planner *p) {
  Grid *grid = &p->plan->grid;
  double refills[BAND_MAX_DEPTH];
  grid->levels = 0;
  for (int axis = 0; axis < p->band->depth; axis++) {
    if (grid->sizes[axis] >= p->job->lengths[axis])
      continue;
    refills[axis] = refill_bytes(p, axis);
    int level = grid->levels++;
    for (; level && refills[grid->order[level - 1]] < refills[axis]; level--)
      grid->order[level] = grid->order[level - 1];
    grid->order[level] = (uint8_t)axis;
  }
}

// Rows an odd number of lines apart spread over all sets of a cache.
static Word padded(Word bytes) {
  return bytes < CACHE_LINE ? bytes : round_up(bytes, CACHE_LINE) | CACHE_LINE;
}

static void lay_out(const Planner *p, int index) {
  CachePlan *plan = p->plan;
  const Part *part = &p->band->parts[index];
  Word lengths[BAND_MAX_DEPTH], bytes = part->element_bytes;
  plan->buffers[index].level = grid_part_level(&plan->grid, part, p->moving[index]);
  grid_lengths(&plan->grid, p->band, p->job->values, plan->buffers[index].level, lengths);
  for (int axis = 0; axis < p->band->depth; axis++)
    lengths[axis] = word_min(lengths[axis], p->job->lengths[axis]);
  for (int position = 0; position < part->rank; position++) {
    int i = part_dimension(part, position);
    plan->buffers[index].pitches[i] = bytes;
    bytes = padded(bytes *
                   subscript_reach(&part->subscripts[i], p->job->values, p->band->depth, lengths));
  }
  plan->buffers[index].offset = plan->bytes;
  plan->bytes += round_up(bytes, CACHE_LINE);
}

void pagelane_plan_for_cache(CachePlan *plan, const Job *job, Word cache_bytes) {
  const Band *band = job->band;
  Planner p = {plan, job, band, .cache_bytes = (double)cache_bytes};
  plan->buffered = job->buffered;
  plan->bytes = 0;
  for (int part = 0; part < band->part_count; part++)
    p.moving[part] = part_axes(&band->parts[part], band->depth);
  for (int axis = 0; axis < band->depth; axis++)
    p.is_skewed |= band->axes[axis].is_skewed;
  choose_sizes(&p);
  order_loops(&p);
  EACH_BIT (part, plan->buffered)
    lay_out(&p, (int)part);
}
