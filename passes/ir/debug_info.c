#include "passes/ir/debug_info.h"

static Value operand_of(Arena *arena, LLVMContextRef context, LLVMMetadataRef node, int index) {
  Value value = LLVMMetadataAsValue(context, node);
  int count = (int)LLVMGetMDNodeNumOperands(value);
  Value *operands = ARENA_ARRAY(arena, Value, count + 1);
  LLVMGetMDNodeOperands(value, operands);
  return index < count ? operands[index] : NULL;
}

LLVMMetadataRef debug_node(Arena *arena, LLVMContextRef context, LLVMMetadataRef node, int index) {
  Value operand = operand_of(arena, context, node, index);
  return operand ? LLVMValueAsMetadata(operand) : NULL;
}

const char *debug_text(Arena *arena, LLVMContextRef context, LLVMMetadataRef node, int index) {
  Value operand = operand_of(arena, context, node, index);
  unsigned length = 0;
  const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
  return length ? arena_copy_text(arena, text, length) : "";
}
