// Runs boxes of a band in tiles, on one thread of a machine that has only caches.
#ifndef PAGELANE_RUNTIME_TILES_CACHE_DRIVER_H
#define PAGELANE_RUNTIME_TILES_CACHE_DRIVER_H

#include "runtime/tiles/cache_plan.h"
#include "runtime/tiles/walk.h"

typedef struct CacheDriver {
  const BandCall *call;
  const CachePlan *plan;
  Grid grid;
  TileWalk walk;
  char *memory;
  uint32_t mutable;  // the buffered parts whose arrays are written through other parts
  uint32_t returned; // those that are written themselves, but are no scratch
  uint32_t filled;
  Elements contents[BAND_MAX_PARTS];
  View views[BAND_MAX_PARTS];
} CacheDriver;

// `cache_bytes`, or if that is 0 the size of this CPU's second level.
Word pagelane_cache_bytes(Word cache_bytes);

// `memory` has the plan's bytes, and starts a cache line.
void pagelane_cache_driver_start(CacheDriver *d, const BandCall *call, const CachePlan *plan,
                                 char *memory);
// The box is no longer than the plan's job says. Others may write to the arrays between two calls.
void pagelane_cache_driver_run(CacheDriver *d, const Points *box);

#endif
