// Tells the simd loops that gain nothing from our lanes.
#include "passes/ir/utilities.h"
#include "passes/simd/survey.h"
#include "passes/vectorize/body.h"
#include "passes/vectorize/folds.h"
#include "passes/vectorize/libm.h"

enum { SHORT_LOOP = 8 };

static bool is_consecutive(const Survey *s, Value access) {
  Value pointer = accessed_pointer(access);
  int64_t stride;
  return !map_get(&s->varying, pointer)
             ? !LLVMIsAStoreInst(access)
             : stride_of(s, pointer, &stride) &&
                   stride == (int64_t)LLVMABISizeOfType(s->context->builder->layout,
                                                        accessed_type(access));
}

static bool is_easy_fold(const Survey *s, Value call) {
  if (fold_called(call) == FOLD_LAST)
    return LLVMIsConstant(LLVMGetOperand(call, 2));
  return !fold_keeps_order(fold_called(call)) ||
         ir_text_attribute(s->context->arena, ir_function_of(call), "no-nans-fp-math");
}

static bool is_easy(const Survey *s, Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  if (instruction == s->loop->marker || is_hint(instruction))
    return true;
  if (is_plain_access(instruction))
    return is_consecutive(s, instruction);
  if (is_fold(instruction))
    return is_easy_fold(s, instruction);
  if (opcode == LLVMCall)
    return ir_callee(instruction) && !libm_glibc_name(instruction) &&
           llvm_intrinsic_is_lanewise(LLVMGetIntrinsicID(ir_callee(instruction)));
  bool divides =
      opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
  return !divides || LLVMIsConstant(LLVMGetOperand(instruction, 1));
}

bool suits_llvm(PassContext *context, Evolution *evolution, SimdLoop *loop) {
  if (loop->blocks.body.count > 1 || loop->has_large_callee)
    return false;
  Survey s = survey_create(context, evolution, loop);
  bool easy = true;
  EACH_LOOP_INSTRUCTION (instruction, loop)
    easy &= is_easy(&s, instruction);
  return easy;
}

static bool is_inner_stream(const Survey *s, Value write) {
  if (LLVMIsAMemIntrinsic(write))
    return !LLVMIsConstant(LLVMGetOperand(write, 2));
  Survey inner = *s;
  inner.natural = evolution_loop_of(s->evolution, LLVMGetInstructionParent(write));
  int64_t repeats;
  return LLVMIsAStoreInst(write) && inner.natural != s->natural && is_consecutive(&inner, write) &&
         !is_consecutive(s, write) &&
         !(small_constant(evolution_repeats(s->evolution, inner.natural), &repeats) &&
           repeats < SHORT_LOOP);
}

bool streams_inside(PassContext *context, Evolution *evolution, SimdLoop *loop) {
  Survey s = survey_create(context, evolution, loop);
  EACH_LOOP_INSTRUCTION (instruction, loop)
    if (is_inner_stream(&s, instruction))
      return true;
  return false;
}
