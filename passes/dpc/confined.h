// Tells DPC in other files which functions may run on only some nodes.
#ifndef PAGELANE_PASSES_DPC_CONFINED_H
#define PAGELANE_PASSES_DPC_CONFINED_H

#include "passes/pipeline.h"

bool dpc_vouch_for_functions(PassContext *context);

#endif
