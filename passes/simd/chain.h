// The values through which a variable passes in one iteration, and what happens to it there.
#ifndef PAGELANE_PASSES_SIMD_CHAIN_H
#define PAGELANE_PASSES_SIMD_CHAIN_H

#include "passes/simd/simd_loop.h"
#include "passes/vectorize/folds.h"

typedef struct Chain {
  Arena *arena;
  const MarkedLoop *loop;
  Value phi;
  Values members;
  Map is_member;
  Map is_update;      // members that combine the variable with something else
  Map short_circuits; // blocks that run only while && or || is undecided
  Fold fold;          // FOLD_LAST while nothing has read the variable
  bool is_logical;    // only its truth counts
} Chain;

// Whether the iterations only assign the header's `phi`, or update it with one operator.
bool chain_trace(Arena *arena, const MarkedLoop *loop, Value phi, Chain *chain);

#endif
