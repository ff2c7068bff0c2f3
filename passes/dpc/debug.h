// What a debugger sees of DPC at -O0 -g. The other half is frontend/dpc/emit_debug.c.
#ifndef PAGELANE_PASSES_DPC_DEBUG_H
#define PAGELANE_PASSES_DPC_DEBUG_H

#include "passes/pipeline.h"

// Describes members and moved variables under the user's names.
bool dpc_show_variables(PassContext *context);
// Hides generated variables and lines, once no other pass needs them.
bool dpc_hide_scaffolding(PassContext *context);

#endif
