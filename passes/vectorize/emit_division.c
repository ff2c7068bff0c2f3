// Integer division, which most vector units lack. For 32-bit operands, the quotient of their
// doubles truncates to the exact result.
#include "passes/ir/utilities.h"
#include "passes/vectorize/emitter.h"

static Value spread(Emitter *e, Value value) {
  return ir_is_vector(LLVMTypeOf(value)) ? value : lanes_splat(e, value);
}

static Value convert(Emitter *e, LLVMOpcode cast, Value value, Type element) {
  bool is_vector = ir_is_vector(LLVMTypeOf(value));
  return LLVMBuildCast(e->b->llvm, cast, value, is_vector ? lanes_type(e, element) : element, "");
}

// One divisor for all lanes becomes a reciprocal. That is made larger by more than two roundings
// can take away, and by far too little to reach the next whole number.
static Value ratio_of(Emitter *e, Value dividend, Value divisor) {
  LLVMBuilderRef llvm = e->b->llvm;
  if (ir_is_vector(LLVMTypeOf(divisor)))
    return LLVMBuildFDiv(llvm, dividend, divisor, "");
  Value reciprocal =
      LLVMBuildFDiv(llvm, LLVMConstReal(LLVMTypeOf(divisor), 1 + 0x1p-48), divisor, "");
  return LLVMBuildFMul(llvm, dividend, lanes_splat(e, reciprocal), "");
}

// Here and below, `right` is a scalar if it is uniform.
static Value divide_as_doubles(Emitter *e, LLVMOpcode opcode, Value left, Value right) {
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  Type real = LLVMDoubleTypeInContext(e->b->context);
  LLVMOpcode widen = is_signed ? LLVMSIToFP : LLVMUIToFP;
  Value dividend = convert(e, widen, left, real);
  Value ratio = ratio_of(e, dividend, convert(e, widen, right, real));
  Value quotient =
      LLVMBuildCast(e->b->llvm, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, LLVMTypeOf(left), "");
  bool wants_quotient = opcode == LLVMSDiv || opcode == LLVMUDiv;
  return wants_quotient ? quotient
                        : build_sub(e->b, left, build_mul(e->b, quotient, spread(e, right)));
}

// Whether an operand is from 0 to INT32_MAX in all active lanes. A linear one shows that at its
// ends.
static Value is_small(Emitter *e, Value operand) {
  Builder *b = e->b;
  Value largest = ir_int(LLVMTypeOf(operand), INT32_MAX);
  if (body_is_surely_linear(e->body, operand) && LLVMGetIntTypeWidth(LLVMTypeOf(operand)) == 64) {
    Value ends = build_or(b, scalar_of(e, operand), last_lane_of(e, operand));
    return LLVMBuildFreeze(b->llvm, build_compare(b, ends, LLVMIntULE, largest), "");
  }
  Value large = build_compare(b, vector_of(e, operand), LLVMIntUGT, lanes_splat(e, largest));
  large = LLVMBuildFreeze(b->llvm, lanes_blend(e, large, LLVMConstNull(LLVMTypeOf(large))), "");
  return build_not(b, lanes_reduce(e, FOLD_OR, large));
}

static Value divide_as_integers(Emitter *e, Value division, Value left, Value right) {
  Value harmless =
      lanes_blend(e, spread(e, right), lanes_splat(e, ir_int(LLVMTypeOf(division), 1)));
  return LLVMBuildBinOp(e->b->llvm, ir_opcode(division), left, harmless, "");
}

// Wide operands are mostly small all the same.
static Value divide_wide(Emitter *e, Value division, Value left, Value right) {
  Builder *b = e->b;
  LLVMOpcode opcode = ir_opcode(division);
  Type type = LLVMTypeOf(division);
  Value small_left = is_small(e, LLVMGetOperand(division, 0));
  Choice choice =
      choice_begin(e, build_and(b, small_left, is_small(e, LLVMGetOperand(division, 1))));
  Value narrow_left = convert(e, LLVMTrunc, left, b->i32);
  Value small = divide_as_doubles(e, opcode == LLVMSDiv || opcode == LLVMUDiv ? LLVMSDiv : LLVMSRem,
                                  narrow_left, convert(e, LLVMTrunc, right, b->i32));
  choice_otherwise(e, &choice, convert(e, LLVMZExt, small, type));
  return choice_end(e, &choice, divide_as_integers(e, division, left, right));
}

Value emit_division(Emitter *e, Value division) {
  Value left = vector_of(e, LLVMGetOperand(division, 0)), right = compact_operand(e, division, 1);
  if (LLVMIsConstant(right) && llvm_is_speculatable(division))
    return LLVMBuildBinOp(e->b->llvm, ir_opcode(division), left, spread(e, right), "");
  if (e->plan->unit.divides)
    return divide_as_integers(e, division, left, right);
  return LLVMGetIntTypeWidth(LLVMTypeOf(division)) <= 32
             ? divide_as_doubles(e, ir_opcode(division), left, right)
             : divide_wide(e, division, left, right);
}
