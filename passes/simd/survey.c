#include "passes/simd/survey.h"

enum { MAX_OFFSET_BITS = 48 };

static bool advances_with_operand(Value user) {
  switch (ir_opcode(user)) {
  case LLVMTrunc:
    return LLVMGetIntTypeWidth(LLVMTypeOf(user)) >= 32;
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMSExt:
  case LLVMZExt:
  case LLVMPHI:
  case LLVMGetElementPtr:
    return true;
  default:
    return false;
  }
}

Map derived_from_counter(const Survey *s, bool only_advancing) {
  Map found = {0};
  Values pending = {0};
  VEC_PUSH(s->context->arena, &pending, s->loop->counter);
  while (pending.count) {
    Value value = VEC_POP(&pending);
    EACH_USE (use, value) {
      Value user = LLVMGetUser(use);
      if (map_get(&found, user) || (only_advancing && !advances_with_operand(user)))
        continue;
      map_put(s->context->arena, &found, user, user);
      VEC_PUSH(s->context->arena, &pending, user);
    }
  }
  return found;
}

Survey survey_create(PassContext *context, Evolution *evolution, SimdLoop *loop) {
  Survey s = {context, loop, evolution,
              .natural = evolution_loop_of(evolution, loop->blocks.header)};
  s.varying = derived_from_counter(&s, false);
  return s;
}

bool small_constant(Formula formula, int64_t *result) {
  return formula_is_number(formula, result) && *result > -(1LL << MAX_OFFSET_BITS) &&
         *result < 1LL << MAX_OFFSET_BITS;
}

bool stride_of(const Survey *s, Value value, int64_t *stride) {
  Formula formula = formula_of(s->evolution, value), step;
  for (FlowLoop *loop; (loop = formula_recurrence(formula, &formula, &step));)
    if (loop == s->natural)
      return small_constant(step, stride);
  return false;
}
