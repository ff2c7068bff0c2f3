// Chooses tiles and buffers for a machine that has only caches.
#ifndef PAGELANE_RUNTIME_TILES_CACHE_PLAN_H
#define PAGELANE_RUNTIME_TILES_CACHE_PLAN_H

#include "runtime/tiles/cache_cost.h"
#include "runtime/tiles/grid.h"

enum { USUAL_CACHE_BYTES = 512 << 10 }; // of the second level

typedef struct CachePlan {
  Grid grid;
  uint32_t buffered; // a bit for each part that has a buffer
  Word bytes;        // of all buffers
  struct {
    int level; // see grid_part_level
    Word offset, pitches[BAND_MAX_RANK];
  } buffers[BAND_MAX_PARTS];
} CachePlan;

void pagelane_plan_for_cache(CachePlan *plan, const Job *job, Word cache_bytes);

#endif
