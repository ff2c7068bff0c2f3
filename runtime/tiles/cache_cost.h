// What a box of points costs on a machine with caches, if it finds none of its data there.
#ifndef PAGELANE_RUNTIME_TILES_CACHE_COST_H
#define PAGELANE_RUNTIME_TILES_CACHE_COST_H

#include "runtime/tiles/geometry.h"

// One run of a band, as the planners see it.
typedef struct Job {
  const Band *band;
  const Word *values;
  Word lengths[BAND_MAX_DEPTH]; // of the largest box that is to be tiled
  Word cores[BAND_MAX_DEPTH];   // of a run of points along each axis, which skewing makes shorter
  uint32_t buffered;            // a bit for each part that needs a buffer
} Job;

void pagelane_job_start(Job *job, const Band *band, const Word *values);

// In these, `sizes` are the lengths of a box.
double pagelane_job_points(const Job *job, const Word *sizes);
double pagelane_job_part_bytes(const Job *job, int index, const Word *sizes);
double pagelane_job_point_cycles(const Job *job, const Word *sizes);

#endif
