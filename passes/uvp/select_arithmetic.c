// Selects arithmetic, comparisons, conversions and choices. Since 1 means false in a mask, "and"
// becomes MOR, and "or" becomes MAND.
#include "passes/ir/utilities.h"
#include "passes/uvp/repertoire.h"
#include "passes/uvp/selector.h"

static Virtual *argument(Selector *s, int index) {
  return vector_operand(s, LLVMGetOperand(s->origin, index));
}

static UvpType argument_type(const Selector *s, int index) {
  return uvp_type_of(LLVMTypeOf(LLVMGetOperand(s->origin, index)));
}

static bool is_constant(const Selector *s, int index, int64_t wanted) {
  Value splat = llvm_splat_of(LLVMGetOperand(s->origin, index));
  int64_t number;
  return splat && ir_constant(splat, &number) && number == wanted;
}

static Virtual *mask_logic(Selector *s, UvpOpcode opcode, Virtual *first, Virtual *second) {
  return add_binary(s, opcode, UVP_MASK_BIT, first, second);
}

static Virtual *merge(Selector *s, UvpType type, Virtual *mask, Virtual *yes, Virtual *no) {
  return add_step(s, FILE_VECTOR, (Step){{UVP_VMRG, .type = type}, .uses = {yes, no, mask}});
}

static uint64_t all_bits(UvpType type) { return UINT64_MAX >> (64 - uvp_bits(type)); }

// Of 64 bits, if it was a mask.
static Virtual *number_argument(Selector *s, int index, bool is_signed) {
  if (argument_type(s, index) != UVP_MASK_BIT)
    return argument(s, index);
  return merge(s, 64, register_of(s, LLVMGetOperand(s->origin, index)),
               number_operand(s, is_signed ? UINT64_MAX : 1), number_operand(s, 0));
}

static UvpType number_type(UvpType type) { return type == UVP_MASK_BIT ? 64 : type; }

static Virtual *compare(Selector *s, UvpOpcode opcode, UvpType type, int outcomes, Virtual *first,
                        Virtual *second) {
  return add_step(s, FILE_MASK,
                  (Step){{opcode, type, .detail = outcomes}, .uses = {first, second}});
}

static Virtual *select_comparison(Selector *s) {
  static const uint8_t outcomes[] = {
      [LLVMIntEQ] = UVP_EQUAL,    [LLVMIntNE] = UVP_LESS | UVP_GREATER,
      [LLVMIntUGT] = UVP_GREATER, [LLVMIntUGE] = UVP_GREATER | UVP_EQUAL,
      [LLVMIntULT] = UVP_LESS,    [LLVMIntULE] = UVP_LESS | UVP_EQUAL,
      [LLVMIntSGT] = UVP_GREATER, [LLVMIntSGE] = UVP_GREATER | UVP_EQUAL,
      [LLVMIntSLT] = UVP_LESS,    [LLVMIntSLE] = UVP_LESS | UVP_EQUAL};
  LLVMIntPredicate is = LLVMGetICmpPredicate(s->origin);
  bool is_real = LLVMIsAFCmpInst(s->origin), is_signed = is < LLVMIntUGT || is > LLVMIntULE;
  Virtual *first = number_argument(s, 0, is_signed), *second = number_argument(s, 1, is_signed);
  return compare(s, is_signed ? UVP_VCMP : UVP_VCMPU, number_type(argument_type(s, 0)),
                 is_real ? (int)LLVMGetFCmpPredicate(s->origin) : outcomes[is], first, second);
}

static Virtual *select_conversion(Selector *s, UvpOpcode opcode, UvpType type) {
  UvpType from = argument_type(s, 0);
  bool are_integers = !((from | type) & UVP_REAL), is_signed = opcode == UVP_VCVT;
  if (from == UVP_MASK_BIT && are_integers)
    return merge(s, type, register_of(s, LLVMGetOperand(s->origin, 0)),
                 number_operand(s, is_signed ? all_bits(type) : 1), number_operand(s, 0));
  Virtual *value = number_argument(s, 0, is_signed);
  if (are_integers && !is_signed && from <= type) // registers hold no sign
    return register_of(s, LLVMGetOperand(s->origin, 0));
  value = add_step(s, FILE_VECTOR,
                   (Step){{opcode, number_type(type), .from = number_type(from)}, .uses = {value}});
  if (type != UVP_MASK_BIT)
    return value;
  Virtual *one = number_operand(s, 1);
  return compare(s, UVP_VCMP, 64, UVP_EQUAL, add_binary(s, UVP_VAND, 64, value, one), one);
}

// The step that makes `value` for its only user, if a mask can be put on it.
static const Step *maskable_step(Selector *s, Value value) {
  enum { MOST_SEARCHED = 32 };
  const Virtual *result = map_get(&s->virtuals, value);
  for (int i = s->steps->count; i-- > MAX(s->steps->count - MOST_SEARCHED, 0);) {
    const Step *step = &s->steps->items[i];
    if (step->result == result && step->origin == value && ir_only_user(value))
      return uvp_facts(step->instruction.opcode)->pipe < PIPE_MASK && !step->uses[USE_MASK] &&
                     step->instruction.opcode != UVP_VMRG
                 ? step
                 : NULL;
  }
  return NULL;
}

static Virtual *select_choice(Selector *s, UvpType type) {
  Value condition = LLVMGetOperand(s->origin, 0);
  Virtual *test =
      ir_is_vector(LLVMTypeOf(condition)) ? argument(s, 0) : scalar_operand(s, condition);
  Virtual *yes = argument(s, 1), *no = argument(s, 2);
  if (type == UVP_MASK_BIT) {
    if (is_constant(s, 1, -1))
      return mask_logic(s, UVP_MAND, test, no);
    Virtual *taken = is_constant(s, 1, 0) ? NULL : mask_logic(s, UVP_MOR, test, yes);
    if (taken && is_constant(s, 2, 0))
      return taken;
    Virtual *left = mask_logic(s, UVP_MOR, mask_logic(s, UVP_MNOT, test, NULL), no);
    return taken ? mask_logic(s, UVP_MAND, taken, left) : left;
  }
  const Step *work = maskable_step(s, LLVMGetOperand(s->origin, 1));
  if (!work || test->file != FILE_MASK || no->file != FILE_VECTOR || no->recipe ||
      !s->code->figures->vector.in_place)
    return merge(s, type, test, yes, no);
  Step masked = *work;
  masked.uses[USE_MASK] = test;
  masked.uses[USE_KEPT] = no;
  masked.before = NULL;
  Virtual *result = add_step(s, FILE_VECTOR, masked);
  VEC_LAST(s->steps).origin = masked.origin;
  return result;
}

static Virtual *select_mask_operation(Selector *s, UvpOpcode opcode) {
  if (opcode == UVP_VXOR && is_constant(s, 1, -1))
    return mask_logic(s, UVP_MNOT, argument(s, 0), NULL);
  bool is_or = opcode == UVP_VOR || opcode == UVP_VMAXU || opcode == UVP_VMIN;
  bool is_xor = opcode == UVP_VXOR || opcode == UVP_VADD || opcode == UVP_VSUB;
  Virtual *first = argument(s, 0);
  return mask_logic(s, is_or ? UVP_MAND : is_xor ? UVP_MEQV : UVP_MOR, first, argument(s, 1));
}

// The scalar processor of the model fuses where the target does, and the unit must agree with it.
static Virtual *select_multiply_add(Selector *s, UvpType type) {
  Virtual *first = argument(s, 0), *second = argument(s, 1), *addend = argument(s, 2);
  if (s->fuses || ir_is_intrinsic(s->origin, "llvm.fma"))
    return add_step(s, FILE_VECTOR,
                    (Step){{UVP_VFMA, .type = type}, .uses = {first, second, addend}});
  return add_binary(s, UVP_VADD, type, add_binary(s, UVP_VMUL, type, first, second), addend);
}

// The side that gives up bits moves by one first, since the amount may be 0.
static Virtual *select_varying_funnel(Selector *s, UvpType type, bool is_left) {
  UvpOpcode forth = is_left ? UVP_VSHL : UVP_VSHR, back = is_left ? UVP_VSHR : UVP_VSHL;
  Virtual *amount = with_number(s, UVP_VAND, type, argument(s, 2), type - 1);
  Virtual *rest = with_number(s, UVP_VXOR, type, amount, type - 1);
  Virtual *taken =
      add_binary(s, back, type, with_number(s, back, type, argument(s, is_left), 1), rest);
  return add_binary(s, UVP_VOR, type, add_binary(s, forth, type, argument(s, !is_left), amount),
                    taken);
}

static Virtual *select_funnel_shift(Selector *s, UvpType type) {
  bool is_left = ir_is_intrinsic(s->origin, "llvm.fshl");
  Value splat = llvm_splat_of(LLVMGetOperand(s->origin, 2));
  if (!splat || !LLVMIsAConstantInt(splat))
    return select_varying_funnel(s, type, is_left);
  uint64_t amount = LLVMConstIntGetZExtValue(splat) % type;
  if (!amount)
    return register_of(s, LLVMGetOperand(s->origin, !is_left));
  amount = is_left ? amount : type - amount;
  Virtual *high = with_number(s, UVP_VSHL, type, argument(s, 0), amount);
  Virtual *low = with_number(s, UVP_VSHR, type, argument(s, 1), type - amount);
  return add_binary(s, UVP_VOR, type, high, low);
}

// The second operand is held to what the first has room for.
static Virtual *select_saturation(Selector *s, UvpType type, UvpOpcode opcode) {
  bool adds = opcode == UVP_VADD;
  uint64_t all = all_bits(type), limits[] = {all / 2 + 1, all / 2};
  Virtual *first = argument(s, 0), *second = argument(s, 1);
  for (int is_upper = 0; is_upper < 2; is_upper++) {
    bool is_near_top = is_upper == adds;
    Virtual *near = with_number(s, is_near_top ? UVP_VMAX : UVP_VMIN, type, first, adds ? 0 : all);
    Virtual *limit = number_operand(s, limits[is_near_top]);
    Virtual *room = add_binary(s, UVP_VSUB, type, adds ? limit : near, adds ? near : limit);
    second = add_binary(s, is_upper ? UVP_VMIN : UVP_VMAX, type, second, room);
  }
  return add_binary(s, opcode, type, first, second);
}

// -1, 0 or 1.
static Virtual *select_ordering(Selector *s, UvpType type, UvpOpcode opcode) {
  UvpType compared = number_type(argument_type(s, 0));
  Virtual *first = number_argument(s, 0, opcode == UVP_VCMP);
  Virtual *second = number_argument(s, 1, opcode == UVP_VCMP);
  Virtual *above = merge(s, type, compare(s, opcode, compared, UVP_GREATER, first, second),
                         number_operand(s, 1), number_operand(s, 0));
  return merge(s, type, compare(s, opcode, compared, UVP_LESS, first, second),
               number_operand(s, all_bits(type)), above);
}

// NULL unless it is one of those that take several instructions, or a constant.
static Virtual *select_compound(Selector *s, UvpType type) {
  Value call = s->origin;
  uint64_t sign = 1ULL << (uvp_bits(type) - 1);
  if (ir_opcode(call) == LLVMFNeg)
    return with_number(s, UVP_VXOR, type, argument(s, 0), sign);
  if (ir_is_intrinsic(call, "llvm.fabs"))
    return with_number(s, UVP_VAND, type, argument(s, 0), sign - 1);
  if (ir_is_intrinsic(call, "llvm.copysign")) {
    Virtual *size = with_number(s, UVP_VAND, type, argument(s, 0), sign - 1);
    return add_binary(s, UVP_VOR, type, size, with_number(s, UVP_VAND, type, argument(s, 1), sign));
  }
  if (ir_is_intrinsic(call, "llvm.abs")) {
    Virtual *value = argument(s, 0);
    return add_binary(s, UVP_VMAX, type, value,
                      add_binary(s, UVP_VSUB, type, number_operand(s, 0), value));
  }
  if (ir_is_intrinsic(call, "llvm.usub.sat")) {
    Virtual *taken = argument(s, 1);
    return add_binary(s, UVP_VSUB, type, add_binary(s, UVP_VMAXU, type, argument(s, 0), taken),
                      taken);
  }
  if (ir_is_intrinsic(call, "llvm.uadd.sat")) {
    Virtual *room = with_number(s, UVP_VXOR, type, argument(s, 0), all_bits(type));
    return add_binary(s, UVP_VADD, type, add_binary(s, UVP_VMINU, type, argument(s, 1), room),
                      argument(s, 0));
  }
  if (ir_is_intrinsic(call, "llvm.sadd.sat") || ir_is_intrinsic(call, "llvm.ssub.sat"))
    return select_saturation(s, type, uvp_opcode_of(call));
  uint64_t divisor = uvp_easy_divisor(s->code->figures, call);
  if (divisor)
    return select_easy_division(s, call, divisor);
  if (ir_is_intrinsic(call, "llvm.fshl") || ir_is_intrinsic(call, "llvm.fshr"))
    return select_funnel_shift(s, type);
  return NULL;
}

Virtual *select_operation(Selector *s, Value instruction) {
  UvpOpcode opcode = uvp_opcode_of(instruction);
  UvpType type = uvp_type_of(LLVMTypeOf(instruction));
  switch (opcode) {
  case UVP_VMOV:
    return register_of(s, LLVMGetOperand(instruction, 0));
  case UVP_VCMP:
  case UVP_VCMPU:
    return LLVMIsACallInst(instruction) ? select_ordering(s, type, opcode) : select_comparison(s);
  case UVP_VCVT:
  case UVP_VCVTU:
    return select_conversion(s, opcode, type);
  case UVP_VMRG:
    return select_choice(s, type);
  case UVP_VFMA:
    return select_multiply_add(s, type);
  case UVP_VSQRT:
    return add_binary(s, opcode, type, argument(s, 0), NULL);
  default:
    break;
  }
  if (type == UVP_MASK_BIT)
    return select_mask_operation(s, opcode);
  Virtual *compound = select_compound(s, type), *first = argument(s, 0);
  return compound ? compound : add_binary(s, opcode, type, first, argument(s, 1));
}
