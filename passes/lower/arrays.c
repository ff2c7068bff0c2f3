// The user's names for arrays do not survive optimization, but source lines do. So the arrays that
// each line uses are recorded in the module beforehand, and looked up by line afterwards.
#include "passes/lower/lowering.h"

#include "passes/ir/names.h"

#include <string.h>

static const char record_name[] = "pagelane.arrays";

static const char *text_operand(Arena *arena, Value node, int index) {
  Value operands[LLVMGetMDNodeNumOperands(node)];
  LLVMGetMDNodeOperands(node, operands);
  unsigned length = 0;
  const char *text = operands[index] ? LLVMGetMDString(operands[index], &length) : NULL;
  return length ? arena_copy_text(arena, text, length) : "";
}

static LLVMMetadataRef metadata_text(Builder *b, const char *text) {
  return LLVMMDStringInContext2(b->context, text, strlen(text));
}

void arrays_record(Lowering *lowering, Value function) {
  Builder *b = lowering->b;
  Namer namer = namer_create(lowering->arena, function);
  Map recorded = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    const char *name = access_address(instruction) ? namer_array(&namer, instruction) : "";
    if (!*name)
      continue;
    LLVMMetadataRef pair[] = {metadata_text(b, ir_place(lowering->arena, instruction)),
                              metadata_text(b, name)};
    Value node = LLVMMetadataAsValue(b->context, LLVMMDNodeInContext2(b->context, pair, 2));
    if (!map_get(&recorded, node))
      LLVMAddNamedMetadataOperand(b->module, record_name, node);
    map_put(lowering->arena, &recorded, node, node);
  }
}

void arrays_recall(Lowering *lowering) {
  Arena *arena = lowering->arena;
  unsigned count = LLVMGetNamedMetadataNumOperands(lowering->b->module, record_name);
  Value *pairs = ARENA_ARRAY(arena, Value, count + 1);
  LLVMGetNamedMetadataOperands(lowering->b->module, record_name, pairs);
  for (unsigned i = 0; i < count; i++) {
    const char *place = text_operand(arena, pairs[i], 0);
    Names *names = map_get_text(&lowering->arrays, place);
    if (!names)
      map_put_text(arena, &lowering->arrays, place, names = ARENA_NEW(arena, Names));
    VEC_PUSH(arena, names, text_operand(arena, pairs[i], 1));
  }
}
