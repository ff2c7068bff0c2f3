#include "passes/fortran/records.h"

#include "passes/nest/nest.h"

static const char mark[] = "pagelane-records";

bool may_be_array_of_records(Value argument) {
  return LLVMGetStringAttributeAtIndex(LLVMGetParamParent(argument), ir_attribute_index(argument),
                                       mark, sizeof mark - 1);
}

// Inlining will put a caller's argument in the place of this one.
static void mark_with_callers(Value argument) {
  if (!LLVMIsAArgument(argument) || may_be_array_of_records(argument))
    return;
  Value function = LLVMGetParamParent(argument);
  unsigned index = ir_attribute_index(argument);
  LLVMAddAttributeAtIndex(
      function, index,
      LLVMCreateStringAttribute(LLVMGetValueContext(function), mark, sizeof mark - 1, "", 0));
  EACH_USE (use, function) {
    Value call = LLVMGetUser(use);
    if (ir_callee(call) == function && index <= LLVMGetNumArgOperands(call))
      mark_with_callers(without_offsets(LLVMGetOperand(call, index - 1)));
  }
}

// A component takes two indices, and an element one.
static bool selects_record(Value address) {
  return LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 2 &&
         ir_is_kind(LLVMGetGEPSourceElementType(address), LLVMStructTypeKind);
}

void mark_arrays_of_records(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_FUNCTION_INSTRUCTION (address, function)
      if (selects_record(address))
        mark_with_callers(without_offsets(address));
}
