// C computes on bytes as `int`. Where the range of a result fits 16 bits, it is computed in 16, so
// that a register holds twice the lanes.
#include "passes/vectorize/body.h"

#include <sys/param.h>

typedef struct Narrow {
  int64_t low, high; // of the wide value
  Value value;       // its low 16 bits
} Narrow;

typedef struct Narrowing {
  Arena *arena;
  Builder *b;
  Type type;
  Map narrow;
} Narrowing;

static bool is_signed(Narrow n) { return n.low >= INT16_MIN && n.high <= INT16_MAX; }

static bool is_unsigned(Narrow n) { return n.low >= 0 && n.high <= UINT16_MAX; }

static bool fits(Narrow n) { return n.value && (is_signed(n) || is_unsigned(n)); }

static Narrow narrow_operand(const Narrowing *n, Value instruction, int index) {
  Value operand = LLVMGetOperand(instruction, index);
  int64_t constant;
  if (ir_constant(operand, &constant))
    return (Narrow){constant, constant, ir_wrapped_int(n->type, constant)};
  const Narrow *known = map_get(&n->narrow, operand);
  return known ? *known : (Narrow){0};
}

static Narrow narrow_extension(Narrowing *n, Value extension) {
  Value source = LLVMGetOperand(extension, 0);
  unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(source));
  bool has_sign = ir_opcode(extension) == LLVMSExt;
  if (bits > 8)
    return (Narrow){0};
  int64_t low = has_sign ? -(1 << (bits - 1)) : 0;
  return (Narrow){low, low + (1 << bits) - 1,
                  LLVMBuildIntCast2(n->b->llvm, source, n->type, has_sign, "")};
}

static Narrow product_range(Narrow a, Narrow b) {
  int64_t p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
  return (Narrow){MIN(MIN(p, q), MIN(r, s)), MAX(MAX(p, q), MAX(r, s)), NULL};
}

// False where the operation has no known range, or would differ in 16 bits.
static bool binary_range(LLVMOpcode opcode, Narrow a, Narrow b, Narrow *range) {
  bool shifts = b.low == b.high && b.low >= 0 && b.low < 16;
  switch (opcode) {
  case LLVMAdd:
    *range = (Narrow){a.low + b.low, a.high + b.high, NULL};
    return true;
  case LLVMSub:
    *range = (Narrow){a.low - b.high, a.high - b.low, NULL};
    return true;
  case LLVMMul:
    *range = product_range(a, b);
    return true;
  case LLVMShl:
    *range = shifts ? product_range(a, (Narrow){1 << b.low, 1 << b.low, NULL}) : a;
    return shifts;
  case LLVMLShr:
  case LLVMAShr:
    *range = shifts ? (Narrow){a.low >> b.low, a.high >> b.low, NULL} : a;
    return shifts && (opcode == LLVMLShr ? is_unsigned(a) : is_signed(a));
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    *range = (Narrow){0, opcode == LLVMAnd ? MIN(a.high, b.high) : a.high + b.high, NULL};
    return is_unsigned(a) && is_unsigned(b);
  default:
    return false;
  }
}

static Narrow narrow_binary(Narrowing *n, Value operation) {
  Narrow a = narrow_operand(n, operation, 0), b = narrow_operand(n, operation, 1), result = {0};
  if (!fits(a) || !fits(b) || !binary_range(ir_opcode(operation), a, b, &result))
    return (Narrow){0};
  result.value = LLVMBuildBinOp(n->b->llvm, ir_opcode(operation), a.value, b.value, "");
  return result;
}

static Narrow narrow_intrinsic(Narrowing *n, Value call) {
  static const char *const extremes[] = {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"};
  if (ir_is_intrinsic(call, "llvm.abs")) {
    Narrow a = narrow_operand(n, call, 0);
    if (a.value && is_signed(a))
      return (Narrow){
          0, MAX(-a.low, a.high),
          build_intrinsic(n->b, "llvm.abs", TYPES(n->type), VALUES(a.value, ir_int(n->b->i1, 0)))};
  }
  for (int i = 0; i < COUNT_OF(extremes); i++) {
    if (!ir_is_intrinsic(call, extremes[i]))
      continue;
    Narrow a = narrow_operand(n, call, 0), b = narrow_operand(n, call, 1);
    bool (*suits)(Narrow) = i < 2 ? is_signed : is_unsigned;
    if (a.value && b.value && suits(a) && suits(b))
      return (Narrow){i % 2 ? MAX(a.low, b.low) : MIN(a.low, b.low),
                      i % 2 ? MAX(a.high, b.high) : MIN(a.high, b.high),
                      build_intrinsic(n->b, extremes[i], TYPES(n->type), VALUES(a.value, b.value))};
  }
  return (Narrow){0};
}

static Narrow narrow_select(Narrowing *n, Value select) {
  Narrow a = narrow_operand(n, select, 1), b = narrow_operand(n, select, 2);
  if (!fits(a) || !fits(b))
    return (Narrow){0};
  return (Narrow){MIN(a.low, b.low), MAX(a.high, b.high),
                  build_select(n->b, LLVMGetOperand(select, 0), a.value, b.value)};
}

static Narrow narrow_result(Narrowing *n, Value instruction) {
  if (LLVMIsAZExtInst(instruction) || LLVMIsASExtInst(instruction))
    return narrow_extension(n, instruction);
  if (LLVMIsABinaryOperator(instruction))
    return narrow_binary(n, instruction);
  return LLVMIsASelectInst(instruction) ? narrow_select(n, instruction)
                                        : narrow_intrinsic(n, instruction);
}

// What replaces a truncation or comparison of narrow values, which end a narrow computation.
static Value narrow_end(Narrowing *n, Value instruction) {
  if (!LLVMIsATruncInst(instruction) && !LLVMIsAICmpInst(instruction))
    return NULL;
  Narrow a = narrow_operand(n, instruction, 0);
  if (!fits(a))
    return NULL;
  if (LLVMIsATruncInst(instruction))
    return LLVMBuildIntCast2(n->b->llvm, a.value, LLVMTypeOf(instruction), a.low < 0, "");
  Narrow b = narrow_operand(n, instruction, 1);
  return b.value && is_signed(a) && is_signed(b)
             ? build_compare(n->b, a.value, LLVMGetICmpPredicate(instruction), b.value)
             : NULL;
}

// The wide operations stay for whatever else uses them.
void body_narrow_integers(PassContext *context, Value function) {
  Builder *b = context->builder;
  Narrowing n = {context->arena, b, LLVMInt16TypeInContext(b->context), {0}};
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    build_before(b, instruction);
    Value replacement = narrow_end(&n, instruction);
    if (replacement) {
      LLVMReplaceAllUsesWith(instruction, replacement);
    } else if (LLVMTypeOf(instruction) == b->i32) {
      Narrow *result = ARENA_NEW(n.arena, Narrow);
      *result = narrow_result(&n, instruction);
      if (fits(*result))
        map_put(n.arena, &n.narrow, instruction, result);
    }
  }
  if (n.narrow.count)
    llvm_run_passes(context->host, function, "dce");
}
