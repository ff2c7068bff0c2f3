// Halves axes until a tile's parts fit the cache together, and none takes more than half of it.
// Loops that leave the buffers as they are go innermost.
#include "runtime/tiles/cache_plan.h"

#include "runtime/tiles/memory.h"

enum {
  NEAR_BYTES = 16 << 10, // an array this small is as good as a copy
  REUSE_POINTS = 8,      // what a cut costs in lost reuse, as points of work for each run
};

typedef struct Planner {
  CachePlan *plan;
  const Band *band;
  const Word *values;
  uint32_t moving[BAND_MAX_PARTS];
} Planner;

static bool needs_buffer(const Part *part, const Word *values) {
  if (!part_is_own_view(values, part))
    return true;
  const Subscript *rows = &part->subscripts[0];
  return part->rank > 1 &&
         (values[rows->last] - values[rows->first]) * values[rows->pitch] > NEAR_BYTES;
}

static double tile_bytes(const Planner *p, int index) {
  const Part *part = &p->band->parts[index];
  double bytes = part->element_bytes;
  for (int i = 0; i < part->rank; i++)
    bytes *= (double)subscript_reach(&part->subscripts[i], p->values, p->band->depth,
                                     p->plan->grid.sizes);
  return bytes;
}

// The axis among `axes` that is cheapest to halve; -1 if none can be.
static int axis_to_halve(const Planner *p, uint32_t axes) {
  int best = -1;
  float least = 0;
  EACH_BIT (index, axes) {
    const Axis *axis = &p->band->axes[index];
    Word size = p->plan->grid.sizes[index];
    float cost = (axis->start_cycles + REUSE_POINTS * p->band->point_cycles) / (float)size;
    if (!axis->size && size > axis->grain && (best < 0 || cost < least)) {
      best = (int)index;
      least = cost;
    }
  }
  return best;
}

static bool shrink(const Planner *p, Word cache_bytes) {
  double total = 0, largest = 0;
  int victim = -1;
  for (int part = 0; part < p->band->part_count; part++) {
    double bytes = tile_bytes(p, part);
    int axis = bytes > largest && 16 * bytes > (double)cache_bytes
                   ? axis_to_halve(p, p->moving[part])
                   : -1;
    total += bytes;
    largest = axis < 0 ? largest : bytes;
    victim = axis < 0 ? victim : axis;
  }
  if (victim < 0 || (total <= (double)cache_bytes && 2 * largest <= (double)cache_bytes))
    return false;
  Word *size = &p->plan->grid.sizes[victim];
  *size = round_up(divide_up(*size, 2), p->band->axes[victim].grain);
  return true;
}

// What each step along the axis costs in copies. Scratch counts most, since its buffer would grow.
static double refill_bytes(const Planner *p, int axis) {
  double bytes = 0;
  EACH_BIT (part, p->plan->buffered)
    if (p->moving[part] >> axis & 1)
      bytes += tile_bytes(p, (int)part) * (p->band->parts[part].is_scratch ? 1e9 : 1);
  return bytes;
}

static void order_loops(const Planner *p) {
  Grid *grid = &p->plan->grid;
  double refills[BAND_MAX_DEPTH];
  grid->levels = 0;
  for (int axis = 0; axis < p->band->depth; axis++) {
    if (grid->sizes[axis] >= axis_length(&p->band->axes[axis], p->values))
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
  grid_lengths(&plan->grid, p->band, p->values, plan->buffers[index].level, lengths);
  for (int position = 0; position < part->rank; position++) {
    int i = part_dimension(part, position);
    plan->buffers[index].pitches[i] = bytes;
    bytes =
        padded(bytes * subscript_reach(&part->subscripts[i], p->values, p->band->depth, lengths));
  }
  plan->buffers[index].offset = plan->bytes;
  plan->bytes += round_up(bytes, CACHE_LINE);
}

void pagelane_plan_for_cache(CachePlan *plan, const Band *band, const Word *values,
                             Word cache_bytes) {
  Planner p = {plan, band, .values = values};
  plan->buffered = 0;
  plan->bytes = 0;
  for (int part = 0; part < band->part_count; part++)
    p.moving[part] = part_axes(&band->parts[part], band->depth);
  EACH_BIT (part, band->viewed[KERNEL_GENERAL] | band->viewed[KERNEL_REGULAR])
    plan->buffered |= (uint32_t)needs_buffer(&band->parts[part], values) << part;
  for (int index = 0; index < band->depth; index++) {
    const Axis *axis = &band->axes[index];
    plan->grid.sizes[index] = axis_largest_size(axis, values);
    plan->grid.anchors[index] = values[axis->first];
  }
  while (shrink(&p, cache_bytes)) {
  }
  order_loops(&p);
  EACH_BIT (part, plan->buffered)
    lay_out(&p, (int)part);
}
