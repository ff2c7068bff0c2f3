// Tells the model's report which tiles a band got.
#ifndef PAGELANE_RUNTIME_TILES_TELL_H
#define PAGELANE_RUNTIME_TILES_TELL_H

#include "runtime/model/tell.h"
#include "runtime/tiles/grid.h"

_Static_assert((int)BAND_MAX_DEPTH <= (int)TOLD_MOST_AXES, "every axis can be told");

// A band's labels name its parts and then its axes.
static inline void tell_grid(const BandCall *call, const Grid *grid) {
  if (!MODEL_HAS(__pagelane_model_tiles))
    return;
  ToldTiles tiles = {.first_label = call->band->part_count, .axes = call->band->depth};
  grid_lengths(grid, call->band, call->values, 0, tiles.lengths);
  grid_lengths(grid, call->band, call->values, grid->levels, tiles.sizes);
  __pagelane_model_tiles(&tiles);
}

#endif
