// The vectorizer, which compiles VP loops: loops whose body starts with a call of the marker.
#ifndef PAGELANE_PASSES_VECTORIZE_VECTORIZE_H
#define PAGELANE_PASSES_VECTORIZE_VECTORIZE_H

#include "passes/pipeline.h"

#define VP_LOOP_MARKER "__pagelane_vp_loop"
#define VECTORIZE_PASS "pagelane-vectorize"
#define VECTORIZED_ATTRIBUTE "pagelane-vectorized" // of a function that holds our vector code

// Attributes of a marker's call, which pass to the outlined body.
// In a simd loop, an iteration may read what earlier ones wrote further up, and folds may depend on
// their order. So its steps run in order, and the lanes of a step in lockstep.
#define SIMD_ATTRIBUTE "pagelane-simd"
#define SAFELEN_ATTRIBUTE "pagelane-safelen" // the most iterations in a step
#define SIMDLEN_ATTRIBUTE "pagelane-simdlen" // the lanes that the user asks for

// Puts VP loops out of the reach of LLVM's loop optimizations, or drops their markers.
bool vectorize_prepare(PassContext *context);
// Vectorizes the prepared loops, and any that have been marked since.
bool vectorize_run(PassContext *context);
// For the function of a loop that vectorize_run has left to pagelane-uvp.
void vectorize_inline_body(PassContext *context, Value function);
// Gives masks the form that suits the code generator.
bool vectorize_finish(PassContext *context);

#endif
