// pagelane-lower: page intrinsics become copies or model calls, and a modelled program is
// instrumented.
#ifndef PAGELANE_PASSES_LOWER_LOWER_H
#define PAGELANE_PASSES_LOWER_LOWER_H

#include "passes/pipeline.h"

// Before any other pass: makes a modelled program keep their remarks.
bool lower_open_notes(PassContext *context);

// Before optimization: keeps a modelled program scalar, and notes its arrays and nests.
bool lower_prepare(PassContext *context);

// After optimization.
bool lower_run(PassContext *context);

#endif
