// A part that needs only elements of a written rival's buffer views that buffer. If it needs some
// from there and some from elsewhere, the tile is cut at the buffer's edge. Where no cut helps, as
// with a halo across the edge, the tile runs on the array itself.
#include "runtime/tiles/alias.h"

#include "runtime/tiles/cut.h"
#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"

static uint32_t with_rivals(const Stage *stage, uint32_t parts) {
  uint32_t more = parts;
  EACH_BIT (part, parts)
    more |= stage->rings[part].rivals;
  return more == parts ? parts : with_rivals(stage, more);
}

uint32_t pagelane_stage_withdraw(Stage *stage, int part) {
  uint32_t group = with_rivals(stage, 1U << part);
  EACH_BIT (member, group)
    pagelane_ring_drop(&stage->rings[member]);
  EACH_BIT (member, group)
    pagelane_ring_drain(&stage->rings[member]);
  return group;
}

// Cuts the box where the subscript passes from below `edge` to `edge`, or else halves it.
static bool cut_at_edge(const BandCall *call, const Subscript *subscript, Word edge, Points *lower,
                        Points *upper) {
  int axis = -1, movers = 0;
  EACH_BIT (other, form_axes(subscript->factors, call->band->depth))
    if (points_length(lower, (int)other) > 1 &&
        (!movers++ || points_length(lower, (int)other) > points_length(lower, axis)))
      axis = (int)other;
  if (!movers || call->values[subscript->low] != call->values[subscript->high])
    return false;
  Word factor = subscript->factors[axis], count = points_length(lower, axis) / 2;
  Interval range = form_range(subscript->factors, call->band->depth, lower->first, lower->last);
  edge -= call->values[subscript->low];
  if (movers == 1)
    count = factor > 0 ? divide_up(edge - range.first, factor)
                       : divide_up(range.last + 1 - edge, -factor);
  upper->first[axis] += count;
  lower->last[axis] = upper->first[axis] - 1;
  return true;
}

static bool run_in_two(Stage *stage, const Points *box, const Part *part, const Elements *needed,
                       const Elements *held) {
  Points lower = *box, upper = *box;
  int i = 0;
  while (needed->first[i] >= held->first[i] && needed->last[i] <= held->last[i])
    i++;
  Word edge = needed->first[i] < held->first[i] ? held->first[i] : held->last[i] + 1;
  if (!cut_at_edge(stage->call, &part->subscripts[i], edge, &lower, &upper))
    return false;
  pagelane_stage_run(stage, &lower);
  pagelane_stage_run(stage, &upper);
  return true;
}

// The written rival's buffer that has some of `needed`, or NULL.
static const TileBuffer *rival_buffer(const Stage *stage, int part, const Elements *needed) {
  EACH_BIT (index, stage->rings[part].rivals & stage->rings[part].writers) {
    const Ring *rival = &stage->rings[index];
    if (rival->holds && elements_meet(&rival->current->elements, needed, rival->part->rank))
      return rival->current;
  }
  return NULL;
}

static void run_box(void *driver, KernelKind kind, const Points *box) {
  const Stage *stage = driver;
  stage->call->kernels[kind](stage->call->captures, box, stage->views);
}

void pagelane_stage_run(Stage *stage, const Points *tile) {
  EACH_BIT (index, stage->contested) {
    const Ring *ring = &stage->rings[index];
    const Part *part = ring->part;
    Elements needed;
    charge_operations(OVERHEAD_ROW);
    const TileBuffer *buffer = !part->is_written && part_elements(stage->call, part, tile, &needed)
                                   ? rival_buffer(stage, (int)index, &needed)
                                   : NULL;
    if (buffer && !elements_contain(&buffer->elements, &needed, part->rank)) {
      if (!run_in_two(stage, tile, part, &needed, &buffer->elements)) {
        pagelane_stage_withdraw(stage, (int)index);
        pagelane_stage_run(stage, tile);
      }
      return;
    }
    if (buffer || ring->holds)
      stage->views[index] = (buffer ? buffer : ring->current)->view;
    else
      view_show_array(&stage->views[index], stage->call->values, part);
  }
  pagelane_cut_tile(stage->call, tile, stage->settled, run_box, stage);
}
