// The state of the search for a band's next axis.
#ifndef PAGELANE_PASSES_TILE_SEARCH_H
#define PAGELANE_PASSES_TILE_SEARCH_H

#include "passes/tile/costs.h"

// How the other statements join a new axis, from the best way to the worst.
typedef enum Fit {
  FIT_FUSED,  // each with a loop of its own, if it would have one left over otherwise
  FIT_PHASES, // likewise, but one after another
  FIT_ANYHOW,
} Fit;

typedef struct Search {
  Plan *plan;
  Tiling *tiling;
  Placements order; // the deepest first
  Dependences dependences;
  const Loop *loop; // of the main statement, for the new axis
  int skews[BAND_MAX_DEPTH];
  Fit fit;
  uint64_t placed;
  int tries;
} Search;

// rows.c: where `placement` might lie along the new axis, the best first.
Polys candidate_rows(Search *s, const Placement *placement);

#endif
