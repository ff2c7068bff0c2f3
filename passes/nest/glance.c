// Tells from its instructions alone which nest can never be read.
#include "passes/ir/utilities.h"
#include "passes/nest/nest.h"
#include "passes/vectorize/vectorize.h"

bool is_pure_call(Value call) {
  return is_hint(call) ||
         (calls_complex_helper(call) && !ir_is_kind(LLVMTypeOf(call), LLVMVoidTypeKind)) ||
         calls_libm(call) || ir_calls_prefix(call, VP_LOOP_MARKER) ||
         (ir_callee(call) && !llvm_reads_memory(call) && !llvm_has_side_effects(call));
}

static bool is_scalar(Type type) {
  return ir_is_floating(type) || ir_is_kind(type, LLVMIntegerTypeKind) ||
         (ir_is_kind(type, LLVMPointerTypeKind) && !LLVMGetPointerAddressSpace(type));
}

// A complex number is the largest value that kernels take from their callers.
static bool has_wide_operand(Value instruction) {
  LLVMTargetDataRef layout =
      LLVMGetModuleDataLayout(LLVMGetGlobalParent(ir_function_of(instruction)));
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Type type = LLVMTypeOf(LLVMGetOperand(instruction, i));
    if (ir_is_kind(type, LLVMScalableVectorTypeKind) ||
        (LLVMTypeIsSized(type) && LLVMABISizeOfType(layout, type) > NEST_MAX_VALUE_BYTES))
      return true;
  }
  return false;
}

// Flang makes calls where the source shows none.
static const char *call_obstacle(Value call) {
  if (ir_calls_prefix(call, "_FortranAio"))
    return "it has input or output";
  if (ir_calls_prefix(call, "_FortranA"))
    return "flang's library does an intrinsic or assignment in it; write that as loops";
  if (ir_is_fortran(LLVMGetGlobalParent(ir_function_of(call))) &&
      (ir_calls_prefix(call, "malloc") || ir_calls_prefix(call, "free") ||
       ir_calls_prefix(call, "llvm.stack")))
    return "it allocates an array, perhaps for an expression or an assignment; write those as "
           "loops";
  return "it calls a function with effects, or one from another file";
}

static const char *instruction_obstacle(Value instruction) {
  if (LLVMIsACallInst(instruction) && !is_pure_call(instruction))
    return call_obstacle(instruction);
  if (has_wide_operand(instruction))
    return "it computes with vectors or structs";
  switch (ir_opcode(instruction)) {
  case LLVMLoad:
  case LLVMStore:
    if (!is_plain_access(instruction))
      return "it has a volatile or atomic access";
    return is_scalar(accessed_type(instruction)) ? NULL : "it loads or stores vectors or structs";
  case LLVMCall:
  case LLVMBr:
    return NULL;
  case LLVMPHI:
    return is_scalar(LLVMTypeOf(instruction)) ? NULL : "it computes with vectors or structs";
  case LLVMAlloca:
    return "it declares an array of variable length";
  default:
    if (LLVMIsATerminatorInst(instruction))
      return "it has a switch, a computed goto or exceptions";
    return llvm_has_side_effects(instruction) || llvm_reads_memory(instruction)
               ? "it has an atomic operation"
               : NULL;
  }
}

Obstacle nest_glance(FlowLoop *loop) {
  int size = 0;
  Obstacle first = {0}; // a call comes before it, since it may only be making the arguments
  EACH_LOOP_BLOCK (block, loop)
    EACH_INSTRUCTION (instruction, block) {
      const char *reason = ++size > NEST_MAX_INSTRUCTIONS ? "it is too long; split it"
                                                          : instruction_obstacle(instruction);
      if (reason && (LLVMIsACallInst(instruction) || size > NEST_MAX_INSTRUCTIONS))
        return (Obstacle){reason, instruction};
      first = first.reason || !reason ? first : (Obstacle){reason, instruction};
    }
  return first;
}
