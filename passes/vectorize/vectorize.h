// The vectorizer, which compiles VP loops: loops whose body starts with a call of the marker.
#ifndef PAGELANE_PASSES_VECTORIZE_VECTORIZE_H
#define PAGELANE_PASSES_VECTORIZE_VECTORIZE_H

#include "passes/pipeline.h"

#define VP_LOOP_MARKER "__pagelane_vp_loop"

bool vectorize_prepare(PassContext *context);

#endif
