// Finds linear vectors. Flags such as nsw hold only in active lanes, and the first lane need not be
// one, so the scalar code that stands for them has none.
#include "passes/uvp/linear.h"

#include "passes/ir/utilities.h"

enum { MAX_DEPTH = 12 };

static LLVMOpcode opcode_of(Value value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : ir_opcode(value);
}

// Outside all loops that change neither operand, where it can stay in a scalar register.
static LLVMBuilderRef place(Linears *l, Value first, Value second) {
  Value at = l->position;
  for (FlowLoop *loop = flow_loop_of(l->flow, LLVMGetInstructionParent(at));
       loop && loop_preheader(loop) && !loop_defines(loop, first) && !loop_defines(loop, second);
       loop = loop_parent(loop))
    at = LLVMGetBasicBlockTerminator(loop_preheader(loop));
  build_before(l->b, at);
  return l->b->llvm;
}

static bool is_number(Value value, int64_t number) {
  int64_t constant;
  return ir_constant(value, &constant) && constant == number;
}

// In these three, NULL stands for zero.
static Value combine(Linears *l, LLVMOpcode opcode, Value first, Value second) {
  if (!second || is_number(second, 0))
    return first;
  if (opcode == LLVMAdd && (!first || is_number(first, 0)))
    return second;
  first = first ? first : LLVMConstNull(LLVMTypeOf(second));
  return LLVMBuildBinOp(place(l, first, second), opcode, first, second, "");
}

static Value times(Linears *l, Value value, Value factor) {
  if (!value || is_number(value, 0) || is_number(factor, 1))
    return value;
  return is_number(value, 1) ? factor : LLVMBuildMul(place(l, value, factor), value, factor, "");
}

static Value resized(Linears *l, Value value, Type type, bool is_signed) {
  if (!value)
    return NULL;
  if (ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
    value = LLVMBuildPtrToInt(place(l, value, value), value, l->b->i64, "");
  return LLVMBuildIntCast2(place(l, value, value), value, type, is_signed, "");
}

static Linear scaled(Linears *l, Linear linear, Value factor) {
  return (Linear){times(l, linear.base, factor), times(l, linear.stride, factor)};
}

static Linear apply(Linears *l, LLVMOpcode opcode, Linear first, Linear second) {
  if (!first.base || !second.base)
    return (Linear){0};
  if (opcode == LLVMAdd || opcode == LLVMSub)
    return (Linear){combine(l, opcode, first.base, second.base),
                    combine(l, opcode, first.stride, second.stride)};
  if (opcode == LLVMMul && !first.stride)
    return scaled(l, second, first.base);
  if (second.stride)
    return (Linear){0};
  Value one = ir_int(LLVMTypeOf(second.base), 1);
  return scaled(l, first, opcode == LLVMMul ? second.base : combine(l, LLVMShl, one, second.base));
}

static bool is_arithmetic(LLVMOpcode opcode) {
  return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
}

static bool is_disjoint_or(Value value) {
  return ir_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value);
}

static Type element_type(const Linears *l, Value vector) {
  Type type = LLVMGetElementType(LLVMTypeOf(vector));
  return ir_is_kind(type, LLVMPointerTypeKind) ? l->b->i64 : type;
}

// The extension of `vector` to `type`, which is linear as far as nothing in it wraps.
static Linear extended(Linears *l, Value vector, Type type, bool is_signed, int depth) {
  enum { BITS_FOR_ANY_LANE = 16 };
  Linear narrow = linear_of(l, vector);
  if (!narrow.base || depth == MAX_DEPTH)
    return (Linear){0};
  bool counts_lanes = ir_is_intrinsic(vector, "llvm.stepvector") &&
                      LLVMGetIntTypeWidth(element_type(l, vector)) >= BITS_FOR_ANY_LANE;
  if (!narrow.stride || counts_lanes || element_type(l, vector) == type)
    return (Linear){resized(l, narrow.base, type, is_signed),
                    resized(l, narrow.stride, type, true)};
  LLVMOpcode opcode = ir_opcode(vector);
  if (opcode == LLVMZExt || (opcode == LLVMSExt && is_signed))
    return extended(l, LLVMGetOperand(vector, 0), type, opcode == LLVMSExt || LLVMGetNNeg(vector),
                    depth + 1);
  bool is_exact = (is_arithmetic(opcode) || opcode == LLVMTrunc) &&
                  (is_signed ? LLVMGetNSW(vector) : LLVMGetNUW(vector));
  if (!is_exact && !is_disjoint_or(vector))
    return (Linear){0};
  if (opcode == LLVMTrunc)
    return element_type(l, LLVMGetOperand(vector, 0)) == type
               ? linear_of(l, LLVMGetOperand(vector, 0))
               : (Linear){0};
  Linear first = extended(l, LLVMGetOperand(vector, 0), type, is_signed, depth + 1);
  Linear second = extended(l, LLVMGetOperand(vector, 1), type, is_signed, depth + 1);
  return apply(l, opcode == LLVMOr ? LLVMAdd : opcode, first, second);
}

static void add_index(Linears *l, Sum *sum, Value index, int64_t scale) {
  Type i64 = l->b->i64;
  Linear linear = ir_is_vector(LLVMTypeOf(index)) ? extended(l, index, i64, true, 0)
                                                  : (Linear){.base = resized(l, index, i64, true)};
  if (linear.base)
    sum->linear = apply(l, LLVMAdd, sum->linear, scaled(l, linear, ir_int(i64, scale)));
  else if (scale)
    VEC_PUSH(l->arena, &sum->addends,
             (Addend){ir_opcode(index) == LLVMSExt &&
                              element_type(l, LLVMGetOperand(index, 0)) != l->b->i1
                          ? LLVMGetOperand(index, 0)
                          : index,
                      scale});
}

static void add_pointer(Linears *l, Sum *sum, Value pointer, int depth) {
  const Linear *known = map_get(&l->known, pointer);
  if (opcode_of(pointer) != LLVMGetElementPtr || !ir_is_vector(LLVMTypeOf(pointer)) ||
      (known && known->base) || depth == MAX_DEPTH) {
    add_index(l, sum, pointer, 1);
    return;
  }
  add_pointer(l, sum, LLVMGetOperand(pointer, 0), depth + 1);
  Type type = LLVMGetGEPSourceElementType(pointer);
  for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
    Value index = LLVMGetOperand(pointer, i);
    if (i > 1 && ir_is_kind(type, LLVMStructTypeKind)) {
      unsigned field =
          LLVMConstIntGetZExtValue(ir_is_vector(LLVMTypeOf(index)) ? llvm_splat_of(index) : index);
      add_index(l, sum, ir_int(l->b->i64, 1),
                (int64_t)LLVMOffsetOfElement(l->b->layout, type, field));
      type = LLVMStructGetTypeAtIndex(type, field);
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      add_index(l, sum, index, (int64_t)LLVMABISizeOfType(l->b->layout, type));
    }
  }
}

Sum sum_of(Linears *l, Value pointers) {
  Sum sum = {.linear.base = ir_int(l->b->i64, 0)};
  add_pointer(l, &sum, pointers, 0);
  return sum;
}

static Linear find_linear(Linears *l, Value vector) {
  Type type = element_type(l, vector);
  if (LLVMIsUndef(vector))
    return (Linear){.base = LLVMConstNull(type)};
  Value splat = llvm_splat_of(vector);
  if (splat)
    return (Linear){.base = ir_is_floating(type) ? splat : resized(l, splat, type, false)};
  if (ir_is_intrinsic(vector, "llvm.stepvector"))
    return (Linear){ir_int(type, 0), ir_int(type, 1)};
  LLVMOpcode opcode = opcode_of(vector);
  if (type == l->b->i1 || ir_is_floating(type))
    return (Linear){0};
  if (is_arithmetic(opcode) || is_disjoint_or(vector)) {
    Linear first = linear_of(l, LLVMGetOperand(vector, 0));
    Linear second = linear_of(l, LLVMGetOperand(vector, 1));
    return apply(l, opcode == LLVMOr ? LLVMAdd : opcode, first, second);
  }
  switch (opcode) {
  case LLVMGetElementPtr: {
    Sum sum = sum_of(l, vector);
    return sum.addends.count ? (Linear){0} : sum.linear;
  }
  case LLVMSExt:
  case LLVMZExt: {
    Linear wide = extended(l, LLVMGetOperand(vector, 0), type, opcode == LLVMSExt, 0);
    return wide.base || opcode == LLVMSExt || !LLVMGetNNeg(vector)
               ? wide
               : extended(l, LLVMGetOperand(vector, 0), type, true, 0);
  }
  case LLVMIntToPtr:
    return extended(l, LLVMGetOperand(vector, 0), type, false, 0);
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMFreeze: {
    Linear wide = linear_of(l, LLVMGetOperand(vector, 0));
    return (Linear){resized(l, wide.base, type, false), resized(l, wide.stride, type, false)};
  }
  default:
    return (Linear){0};
  }
}

Linear linear_of(Linears *l, Value vector) {
  Linear *linear = map_get(&l->known, vector);
  if (!linear) {
    linear = ARENA_NEW(l->arena, Linear);
    *linear = find_linear(l, vector);
    map_put(l->arena, &l->known, vector, linear);
  }
  return *linear;
}
