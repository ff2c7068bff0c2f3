// Runs a tile whose parts may share elements of a written array.
#ifndef PAGELANE_RUNTIME_TILES_ALIAS_H
#define PAGELANE_RUNTIME_TILES_ALIAS_H

#include "runtime/tiles/ring.h"

typedef struct Stage {
  const BandCall *call;
  Ring *rings;        // for each part; only those with a bit in `buffered` are set
  uint32_t buffered;  // parts
  uint32_t contested; // those that have rivals
  View *views;
  const Settled *settled; // in every tile
} Stage;

// Sends the part and its rivals back to their array, until they next turn. Gives them all.
uint32_t pagelane_stage_withdraw(Stage *stage, int part);

// Sets the views of the contested parts; the caller sets the others.
void pagelane_stage_run(Stage *stage, const Points *tile);

#endif
