// Goes through the tiles of a grid that may have points, each shrunk to the hull of its points.
#ifndef PAGELANE_RUNTIME_TILES_WALK_H
#define PAGELANE_RUNTIME_TILES_WALK_H

#include "runtime/tiles/grid.h"

typedef struct TileWalk {
  const BandCall *call;
  const Grid *grid;
  uint32_t ragged; // the domains that do not fill the whole space
  Settled settled; // throughout the whole space
  uint8_t open[BAND_MAX_CONSTRAINTS], open_starts[BAND_MAX_DOMAINS + 1]; // the other bounds
  // What the current iteration of the outer 0, 1, ... loops covers. The last is the tile.
  Points boxes[BAND_MAX_DEPTH + 1];
  Word starts[BAND_MAX_DEPTH]; // of each loop's next tile
  int kept;                    // how many of `boxes` are as they were at the tile before
} TileWalk;

// These give false if there is no tile.
bool pagelane_walk_start(TileWalk *walk, const BandCall *call, const Grid *grid);
bool pagelane_walk_within(TileWalk *walk, const BandCall *call, const Grid *grid,
                          const Points *box);
bool pagelane_walk_advance(TileWalk *walk);

static inline const Points *walk_tile(const TileWalk *walk) {
  return &walk->boxes[walk->grid->levels];
}

#endif
