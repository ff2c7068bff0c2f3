// Reads the operands of metadata, for the parts of debug information that have no C interface.
#ifndef PAGELANE_PASSES_IR_DEBUG_INFO_H
#define PAGELANE_PASSES_IR_DEBUG_INFO_H

#include "passes/ir/ir.h"

enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3, TYPE_BASE = 5, TYPE_ELEMENTS = 6 };
enum { BLOCK_SCOPE = 1, FUNCTION_NAME = 2 };

// NULL, or "", where there is none.
LLVMMetadataRef debug_node(Arena *arena, LLVMContextRef context, LLVMMetadataRef node, int index);
const char *debug_text(Arena *arena, LLVMContextRef context, LLVMMetadataRef node, int index);

// Implemented in plugin/passes.
void llvm_erase_debug_record(LLVMDbgRecordRef record);

#endif
