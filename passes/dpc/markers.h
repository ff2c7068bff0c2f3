// pagelane-dpc: carries out the markers that the DPC frontend leaves beside its VP loops.
#ifndef PAGELANE_PASSES_DPC_MARKERS_H
#define PAGELANE_PASSES_DPC_MARKERS_H

#include "passes/pipeline.h"

bool dpc_resolve_markers(PassContext *context);
// `function` may be NULL.
bool dpc_is_outlined_block(Value function);

#endif
