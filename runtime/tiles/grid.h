// How a band's space is cut into tiles, and the order of the loops over them.
#ifndef PAGELANE_RUNTIME_TILES_GRID_H
#define PAGELANE_RUNTIME_TILES_GRID_H

#include "runtime/tiles/geometry.h"

typedef struct Grid {
  Word sizes[BAND_MAX_DEPTH];
  Word anchors[BAND_MAX_DEPTH];  // where one of the tiles starts
  int levels;                    // loops over tiles; the other axes are not cut
  uint8_t order[BAND_MAX_DEPTH]; // the axis of each loop, outermost first
} Grid;

static inline Word axis_length(const Axis *axis, const Word *values) {
  return values[axis->last] - values[axis->first] + 1;
}

static inline Word axis_largest_size(const Axis *axis, const Word *values) {
  Word limit = axis->size ? axis->size : axis->most;
  return limit ? word_min(axis_length(axis, values), limit) : axis_length(axis, values);
}

// How many loops, from the outermost, decide which elements the part's buffer holds. A scratch part
// has nowhere else to keep its elements, so it holds all that a later tile comes back to.
static inline int grid_part_level(const Grid *grid, const Part *part, uint32_t moving_axes) {
  int level = 0;
  for (int i = 0; i < grid->levels; i++)
    if (moving_axes >> grid->order[i] & 1)
      level = i + 1;
    else if (part->is_scratch)
      break;
  return level;
}

// The lengths of the box of points that one iteration of the outer `level` loops covers.
static inline void grid_lengths(const Grid *grid, const Band *band, const Word *values, int level,
                                Word *lengths) {
  for (int axis = 0; axis < band->depth; axis++)
    lengths[axis] = axis_length(&band->axes[axis], values);
  for (int i = 0; i < level; i++)
    lengths[grid->order[i]] = grid->sizes[grid->order[i]];
}

#endif
