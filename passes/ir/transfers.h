// The table through which the runtime calls a module's page intrinsics.
#ifndef PAGELANE_PASSES_IR_TRANSFERS_H
#define PAGELANE_PASSES_IR_TRANSFERS_H

#include "passes/ir/builder.h"

// The module's Transfers (runtime/native/transfers.h), made at the first call.
Value transfers_of(Arena *arena, LLVMModuleRef module);

#endif
