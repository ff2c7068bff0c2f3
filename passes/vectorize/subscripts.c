// A subscript of type int might wrap between two lanes, for all that the vectorizer can tell. But
// signed arithmetic never overflows, so it may as well be done on the 64-bit index:
//
//   a[(long)(2 * (int)index + k)]   =>   a[2 * index + (long)k]
#include "passes/vectorize/outline.h"

enum { MAX_DEPTH = 8 };

static bool is_exact_arithmetic(Value value) {
  LLVMOpcode opcode = ir_opcode(value);
  return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) && LLVMGetNSW(value);
}

// NULL unless `value` is such arithmetic on `counter`, which is the truncated index.
static Value widened(Builder *b, Value counter, Value value, int depth) {
  if (value == counter)
    return LLVMGetOperand(counter, 0);
  if (!depth || !is_exact_arithmetic(value))
    return NULL;
  Value sides[2];
  for (int i = 0; i < 2; i++)
    sides[i] = widened(b, counter, LLVMGetOperand(value, i), depth - 1);
  if (!sides[0] && !sides[1])
    return NULL;
  for (int i = 0; i < 2; i++)
    if (!sides[i])
      sides[i] = LLVMBuildSExt(b->llvm, LLVMGetOperand(value, i), b->i64, "");
  Value result = LLVMBuildBinOp(b->llvm, ir_opcode(value), sides[0], sides[1], "");
  LLVMSetNSW(result, true);
  return result;
}

void widen_subscripts(Builder *b, const MarkedLoop *loop, Value counter) {
  VEC_EACH (block, &loop->body)
    EACH_INSTRUCTION (extension, *block) {
      if (ir_opcode(extension) != LLVMSExt || LLVMTypeOf(extension) != b->i64)
        continue;
      build_before(b, extension);
      Value wide = widened(b, counter, LLVMGetOperand(extension, 0), MAX_DEPTH);
      if (wide)
        ir_replace(extension, wide);
    }
}
