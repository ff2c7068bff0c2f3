// Writes a memset or memcpy inside a loop as a loop over elements, so that it can be a statement.
// The elements are those by which the function otherwise reaches the same object.
#include "passes/ir/utilities.h"
#include "passes/nest/nest.h"

// Rows of one table count as one object.
static bool are_kin(Value left, Value right) {
  left = without_offsets(left);
  right = without_offsets(right);
  return left == right ||
         (LLVMIsALoadInst(left) && LLVMIsALoadInst(right) &&
          without_offsets(accessed_pointer(left)) == without_offsets(accessed_pointer(right)));
}

static Type element_type(Value call) {
  EACH_FUNCTION_INSTRUCTION (access, ir_function_of(call))
    if (is_plain_access(access) && are_kin(accessed_pointer(access), LLVMGetOperand(call, 0)))
      return accessed_type(access);
  return NULL;
}

// `bytes / size`, if that plainly leaves nothing over.
static Value count_in(Builder *b, Value bytes, int64_t size) {
  int64_t factor;
  if (ir_constant(bytes, &factor))
    return factor % size ? NULL : ir_int(LLVMTypeOf(bytes), factor / size);
  for (int side = 0; ir_opcode(bytes) == LLVMMul && side < 2; side++) {
    Value count = count_in(b, LLVMGetOperand(bytes, side), size);
    if (count)
      return build_mul(b, count, LLVMGetOperand(bytes, !side));
  }
  return NULL;
}

bool is_fill(Value call) {
  int64_t byte, is_volatile;
  bool is_zeroing =
      ir_is_intrinsic(call, "llvm.memset") && ir_constant(LLVMGetOperand(call, 1), &byte) && !byte;
  return (is_zeroing || ir_is_intrinsic(call, "llvm.memcpy")) &&
         ir_constant(LLVMGetOperand(call, 3), &is_volatile) && !is_volatile;
}

static void expand(Builder *b, Value call) {
  Type type = element_type(call);
  if (!type || (!ir_is_kind(type, LLVMFloatTypeKind) && !ir_is_kind(type, LLVMDoubleTypeKind) &&
                !ir_is_kind(type, LLVMIntegerTypeKind)))
    return;
  build_before(b, call);
  int64_t size = (int64_t)LLVMABISizeOfType(b->layout, type);
  Value count = 8 * size == (int64_t)LLVMSizeOfTypeInBits(b->layout, type)
                    ? count_in(b, LLVMGetOperand(call, 2), size)
                    : NULL;
  if (!count || LLVMTypeOf(count) != b->i64)
    return;
  Block after = build_gap_before(b, call);
  CountedLoop loop = begin_loop(b, ir_int(b->i64, 0), count);
  Value value = LLVMConstNull(type);
  if (ir_is_intrinsic(call, "llvm.memcpy")) {
    value = LLVMBuildLoad2(
        b->llvm, type, LLVMBuildGEP2(b->llvm, type, LLVMGetOperand(call, 1), &loop.counter, 1, ""),
        "");
    LLVMSetAlignment(value, 1);
  }
  LLVMSetAlignment(
      LLVMBuildStore(b->llvm, value,
                     LLVMBuildGEP2(b->llvm, type, LLVMGetOperand(call, 0), &loop.counter, 1, "")),
      1);
  end_loop(b, loop, ir_int(b->i64, 1));
  LLVMBuildBr(b->llvm, after);
  LLVMInstructionEraseFromParent(call);
}

void nest_expand_fills(PassContext *context, Value function) {
  enum { MAX_FILLS = 16 };
  Values fills = {0};
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (is_fill(call))
      VEC_PUSH(context->arena, &fills, call);
  if (!fills.count)
    return;
  Flow *flow = flow_create(function);
  int kept = 0;
  VEC_EACH (call, &fills) {
    FlowLoop *loop = flow_loop_of(flow, LLVMGetInstructionParent(*call));
    if (loop && !loop_is_innermost(loop) && kept < MAX_FILLS)
      fills.items[kept++] = *call;
  }
  flow_dispose(flow);
  for (int i = 0; i < kept; i++)
    expand(context->builder, fills.items[i]);
}
