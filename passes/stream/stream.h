// The part of pagelane-stage that takes the nests which cannot be tiled: it streams their regular
// arrays through on-chip buffers, and pins the irregular ones that fit.
#ifndef PAGELANE_PASSES_STREAM_STREAM_H
#define PAGELANE_PASSES_STREAM_STREAM_H

#include "passes/pipeline.h"

// After scalar optimization, and after VP loops have become loops again.
bool stream_run(PassContext *context);

#endif
