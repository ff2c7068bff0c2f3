// Cuts a tile into boxes, so that the regular kernel runs as much of it as it can.
#ifndef PAGELANE_RUNTIME_TILES_CUT_H
#define PAGELANE_RUNTIME_TILES_CUT_H

#include "runtime/tiles/geometry.h"

typedef void BoxRunner(void *driver, KernelKind kind, const Points *box);

// Calls `run` for each box, in an order that keeps the dependences.
void pagelane_cut_tile(const BandCall *call, const Points *tile, const Settled *settled,
                       BoxRunner *run, void *driver);

#endif
