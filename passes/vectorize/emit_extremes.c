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

static bool needs_spelling(const Plan *plan, Value call) {
  bool scalar_code_is_x86 = plan->unit.is_x86 || plan->strip;
  return scalar_code_is_x86 && is_extreme(call) &&
         !(LLVMGetFastMathFlags(call) & LLVMFastMathNoSignedZeros);
}

static Value spell_extreme(const Emitter *e, Value call, Value x, Value y) {
  Builder *b = e->b;
  Block block = LLVMGetInstructionParent(call);
  Value first = LLVMGetOperand(call, 0), second = LLVMGetOperand(call, 1);
  LLVMRealPredicate beats = ir_is_intrinsic(call, "llvm.minnum") ? LLVMRealOLT : LLVMRealOGT;
  if (LLVMGetFastMathFlags(call) & LLVMFastMathNoNaNs ||
      is_seen_as_number(e->body, second, block, 0))
    return build_select(b, LLVMBuildFCmp(b->llvm, beats, x, y, ""), x, y);
  Value result = build_select(b, LLVMBuildFCmp(b->llvm, beats, y, x, ""), y, x);
  if (is_seen_as_number(e->body, first, block, 0))
    return result;
  return build_select(b, LLVMBuildFCmp(b->llvm, LLVMRealUNO, x, x, ""), y, result);
}

Value emit_extreme(Emitter *e, Value call) {
  if (!needs_spelling(e->plan, call))
    return NULL;
  Value x = vector_of(e, LLVMGetOperand(call, 0));
  return spell_extreme(e, call, x, vector_of(e, LLVMGetOperand(call, 1)));
}

// Last first, since each is judged by its operands as they were.
void spell_scalar_extremes(Emitter *e) {
  Values calls = {0};
  EACH_BODY_INSTRUCTION (call, e->body, 0, e->body->nodes.count)
    if (needs_spelling(e->plan, call) && !body_is_uniform(e->body, call))
      VEC_PUSH(e->arena, &calls, call);
  for (int i = calls.count; i--;) {
    Value call = calls.items[i];
    build_before(e->b, call);
    ir_replace(call, spell_extreme(e, call, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)));
  }
}
