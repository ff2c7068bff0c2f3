// Which virtual registers of one file are alive between stretches, and how far their next use is.
#ifndef PAGELANE_PASSES_UVP_LIVENESS_H
#define PAGELANE_PASSES_UVP_LIVENESS_H

#include "passes/uvp/code.h"

typedef struct Live {
  Virtual *value;
  int64_t distance; // in steps
} Live;
typedef VEC(Live) Lives;

// By the index of a stretch. What a join takes is alive at the end of that predecessor.
typedef struct Liveness {
  Lives *at_start, *at_end;
} Liveness;

Liveness liveness_of(const Code *code, const Steps *steps, UvpFile file);

// What leaving a loop adds to a distance: more than any way through the loops inside it.
static inline int64_t loop_exit_distance(int depth) {
  return (int64_t)1024 << 3 * MAX(12 - depth, 0);
}

#endif
