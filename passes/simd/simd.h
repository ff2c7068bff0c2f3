// Makes VP loops of OpenMP's simd loops.
#ifndef PAGELANE_PASSES_SIMD_SIMD_H
#define PAGELANE_PASSES_SIMD_SIMD_H

#include "passes/pipeline.h"

#define SIMD_PASS "pagelane-simd"

// Outlines the loops that it takes, for the vectorizer. A function with none stays untouched.
bool simd_run(PassContext *context);
// The same for those of Fortran's `do concurrent` loops that were not staged.
bool simd_run_concurrent(PassContext *context);
// Keeps variants for a newer CPU from fusing what their scalar function does not.
bool simd_finish(PassContext *context);

#endif
