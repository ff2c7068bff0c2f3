// The user's names for arrays do not survive optimization, but source lines do. So the arrays that
// each line uses are recorded in the module beforehand, and looked up by line afterwards.
#include "passes/lower/lowering.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char record_name[] = "pagelane.arrays";
enum { VARIABLE_NAME_OPERAND = 1, LONGEST_CHAIN = 32 };

static const char *text_operand(Arena *arena, Value node, int index) {
  Value operands[LLVMGetMDNodeNumOperands(node)];
  LLVMGetMDNodeOperands(node, operands);
  unsigned length = 0;
  const char *text = operands[index] ? LLVMGetMDString(operands[index], &length) : NULL;
  return length ? arena_copy_text(arena, text, length) : "";
}

// When clang optimizes, an assignment record just after the storage stands for the declaration.
static Value described_storage(LLVMDbgRecordRef record, Value next) {
  switch (LLVMDbgRecordGetKind(record)) {
  case LLVMDbgRecordDeclare:
    return LLVMDbgVariableRecordGetValue(record, 0);
  case LLVMDbgRecordAssign:
    return LLVMIsAAllocaInst(LLVMGetPreviousInstruction(next));
  default:
    return NULL;
  }
}

// Maps the storage of each local variable to its name.
static Map find_variables(Lowering *lowering, Value function) {
  Map names = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    IR_EACH(LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord) {
      Value storage = described_storage(record, instruction);
      if (!storage)
        continue;
      Value variable =
          LLVMMetadataAsValue(lowering->b->context, LLVMDbgVariableRecordGetVariable(record));
      map_put(lowering->arena, &names, storage,
              (char *)text_operand(lowering->arena, variable, VARIABLE_NAME_OPERAND));
    }
  return names;
}

// Clang calls a static local "function.name".
static const char *global_name(Arena *arena, Value global) {
  const char *name = ir_name(global), *dot = strchr(name, '.');
  if (LLVMGetLinkage(global) == LLVMPrivateLinkage)
    return "";
  return dot ? arena_copy_text(arena, dot + 1, strcspn(dot + 1, ".")) : name;
}

static bool has_variable_index(Value element) {
  for (int i = 1; i < LLVMGetNumOperands(element); i++)
    if (!LLVMIsConstant(LLVMGetOperand(element, i)))
      return true;
  return false;
}

// The variable that `address` is reached from by an index or a pointer, or "".
static const char *array_name(Arena *arena, const Map *variables, Value address) {
  bool is_array = false;
  for (int step = 0; step < LONGEST_CHAIN; step++) {
    const char *name = map_get(variables, address);
    if (!name && LLVMIsAGlobalVariable(address))
      name = global_name(arena, address);
    if (!name && LLVMIsAArgument(address))
      name = ir_name(address);
    if (name)
      return is_array ? name : "";
    if (LLVMIsAGetElementPtrInst(address))
      is_array |= has_variable_index(address);
    else if (LLVMIsALoadInst(address))
      is_array = true;
    else if (!LLVMIsAConstantExpr(address))
      break;
    address = LLVMGetOperand(address, 0);
  }
  return "";
}

static LLVMMetadataRef metadata_text(Builder *b, const char *text) {
  return LLVMMDStringInContext2(b->context, text, strlen(text));
}

void arrays_record(Lowering *lowering, Value function) {
  Builder *b = lowering->b;
  Map variables = find_variables(lowering, function), recorded = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    Value address = access_address(instruction);
    const char *name = address ? array_name(lowering->arena, &variables, address) : "";
    // Reserved names belong to generated code.
    if (!*name || !strncmp(name, "__", 2))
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
