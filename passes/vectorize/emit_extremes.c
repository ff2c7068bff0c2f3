// fmin and fmax on x86. C lets them give either of two zeros, and LLVM's choice depends on whether
// its code generator sees that the second operand is a number, which it may see in scalar code and
// miss in vectors. So the scalar code's choice is spelt out, in the same instructions.
#include "passes/vectorize/emitter.h"

#include <math.h>

enum { MAX_DEPTH = 6 }; // as far as the code generator looks

static bool is_extreme(Value value) {
  return ir_is_intrinsic(value, "llvm.minnum") || ir_is_intrinsic(value, "llvm.maxnum");
}

static bool keeps_numbers(Value value) {
  static const char *const names[] = {"llvm.fabs",      "llvm.copysign", "llvm.floor",
                                      "llvm.ceil",      "llvm.trunc",    "llvm.round",
                                      "llvm.roundeven", "llvm.rint",     "llvm.nearbyint"};
  LLVMOpcode opcode = ir_opcode(value);
  return opcode == LLVMFNeg || opcode == LLVMFPExt || opcode == LLVMFPTrunc ||
         ir_is_any_intrinsic(value, names, COUNT_OF(names));
}

// The code generator sees one block at a time, which uniform values have left.
static bool is_seen_as_number(const Body *body, Value value, Block block, int depth) {
  LLVMBool is_rounded;
  if (LLVMIsAConstantFP(value))
    return !isnan(LLVMConstRealGetDouble(value, &is_rounded));
  if (depth == MAX_DEPTH || body_is_uniform(body, value) ||
      LLVMGetInstructionParent(value) != block)
    return false;
  LLVMOpcode opcode = ir_opcode(value);
  if (opcode == LLVMSIToFP || opcode == LLVMUIToFP)
    return true;
  if (keeps_numbers(value))
    return is_seen_as_number(body, LLVMGetOperand(value, 0), block, depth + 1);
  if (is_extreme(value))
    return is_seen_as_number(body, LLVMGetOperand(value, 0), block, depth + 1) ||
           is_seen_as_number(body, LLVMGetOperand(value, 1), block, depth + 1);
  return opcode == LLVMSelect &&
         is_seen_as_number(body, LLVMGetOperand(value, 1), block, depth + 1) &&
         is_seen_as_number(body, LLVMGetOperand(value, 2), block, depth + 1);
}

Value emit_extreme(Emitter *e, Value call) {
  bool scalar_code_is_x86 = e->plan->unit.is_x86 || e->plan->strip;
  if (!scalar_code_is_x86 || !is_extreme(call) ||
      LLVMGetFastMathFlags(call) & LLVMFastMathNoSignedZeros)
    return NULL;
  Builder *b = e->b;
  Block block = LLVMGetInstructionParent(call);
  Value first = LLVMGetOperand(call, 0), second = LLVMGetOperand(call, 1);
  Value x = vector_of(e, first), y = vector_of(e, second);
  LLVMRealPredicate beats = ir_is_intrinsic(call, "llvm.minnum") ? LLVMRealOLT : LLVMRealOGT;
  if (LLVMGetFastMathFlags(call) & LLVMFastMathNoNaNs ||
      is_seen_as_number(e->body, second, block, 0))
    return build_select(b, LLVMBuildFCmp(b->llvm, beats, x, y, ""), x, y);
  Value result = build_select(b, LLVMBuildFCmp(b->llvm, beats, y, x, ""), y, x);
  if (is_seen_as_number(e->body, first, block, 0))
    return result;
  return build_select(b, LLVMBuildFCmp(b->llvm, LLVMRealUNO, x, x, ""), y, result);
}
