// Divides by a constant without the divide pipe, after Granlund and Montgomery: by shifts for a
// power of two, and else by a reciprocal in fixed point, with a product of 64 bits.
#include "passes/uvp/repertoire.h"
#include "passes/uvp/selector.h"

enum { HALF = 32 };

static Virtual *resized(Selector *s, Virtual *value, UvpType to, UvpType from) {
  return add_step(s, FILE_VECTOR, (Step){{UVP_VCVT, to, .from = from}, .uses = {value}});
}

static int bits_to_reach(uint64_t divisor) { return 64 - __builtin_clzll(divisor - 1); }

static Virtual *unsigned_quotient(Selector *s, Virtual *value, uint64_t divisor) {
  int bits = bits_to_reach(divisor);
  uint64_t fraction = (((1ULL << bits) - divisor) << HALF) / divisor + 1;
  Virtual *part = with_number(s, UVP_VSHR, 64, with_number(s, UVP_VMUL, 64, value, fraction), HALF);
  return with_number(s, UVP_VSHR, 64, add_binary(s, UVP_VADD, 64, value, part), bits);
}

// Shifts round down, so a negative dividend needs a correction.
static Virtual *signed_quotient(Selector *s, UvpType type, Virtual *value, uint64_t divisor) {
  int bits = bits_to_reach(divisor), point = HALF - 1 + bits;
  Virtual *signs = with_number(s, UVP_VSAR, type, value, type - 1);
  if (divisor == 1ULL << bits) {
    Virtual *bias = with_number(s, UVP_VAND, type, signs, divisor - 1);
    return with_number(s, UVP_VSAR, type, add_binary(s, UVP_VADD, type, value, bias), bits);
  }
  Virtual *product =
      with_number(s, UVP_VMUL, 64, resized(s, value, 64, type), (1ULL << point) / divisor + 1);
  Virtual *rounded = resized(s, with_number(s, UVP_VSAR, 64, product, point), type, 64);
  return add_binary(s, UVP_VSUB, type, rounded, signs);
}

Virtual *select_easy_division(Selector *s, Value division, uint64_t divisor) {
  UvpOpcode opcode = uvp_opcode_of(division);
  UvpType type = uvp_type_of(LLVMTypeOf(division));
  Virtual *value = vector_operand(s, LLVMGetOperand(division, 0));
  Virtual *quotient = opcode == UVP_VDIV || opcode == UVP_VREM
                          ? signed_quotient(s, type, value, divisor)
                          : unsigned_quotient(s, value, divisor);
  if (opcode == UVP_VDIV || opcode == UVP_VDIVU)
    return quotient;
  return add_binary(s, UVP_VSUB, type, value, with_number(s, UVP_VMUL, type, quotient, divisor));
}
