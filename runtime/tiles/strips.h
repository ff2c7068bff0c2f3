// Chooses how threads share a band's space; see threads.c.
#ifndef PAGELANE_RUNTIME_TILES_STRIPS_H
#define PAGELANE_RUNTIME_TILES_STRIPS_H

#include "runtime/tiles/cache_cost.h"

// The least share of work that is worth a thread has a cycle for this many bytes of its cache.
enum { SHARE_BYTES_PER_CYCLE = 8 };

typedef struct Strips {
  int axis, stage_axis; // the latter is -1 if strips are independent
  Word size, stage_size;
  Word count, stages; // of strips that have stages, and in each
  // Independent strips take a `fraction`th of what is left, so that threads finish together.
  Word fraction, grain;
} Strips;

// False if one thread does as well. Otherwise the job's lengths become those of the largest box.
bool pagelane_plan_strips(Strips *strips, Job *job, Word threads);

// The size of the next independent strip, when `left` points of its axis remain.
Word pagelane_strip_size(const Strips *strips, Word left);

#endif
