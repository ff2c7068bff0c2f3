// pagelane-classify, which says how each nest uses each of its arrays.
#ifndef PAGELANE_PASSES_CLASSIFY_CLASSIFY_H
#define PAGELANE_PASSES_CLASSIFY_CLASSIFY_H

#include "passes/pipeline.h"

#define CLASSIFY_PASS "pagelane-classify"

// On the frontend's IR, or any other. Where remarks are wanted, it also attaches the user's names
// to accesses for the passes that follow.
bool classify_run(PassContext *context);

#endif
