// What the unit's pipes compute. Nothing here traps, since an inactive element may hold anything.
#include "runtime/model/unit/execute.h"

#include <math.h>
#include <string.h>

#define EACH(formula)                                                                              \
  for (int64_t i = 0; i < n; i++)                                                                  \
    r[i] = (formula);                                                                              \
  return

#define OPERANDS(operation)                                                                        \
  const int64_t n = (operation)->length;                                                           \
  Word *r = (operation)->result;                                                                   \
  const Word *a = (operation)->operands[0], *b = (operation)->operands[1]

// The relation is a set of outcomes, and a mask holds 1 where it fails.
#define FAILS(relation, x, y)                                                                      \
  !((relation) & ((x) == (y)  ? UVP_EQUAL                                                          \
                  : (x) > (y) ? UVP_GREATER                                                        \
                  : (x) < (y) ? UVP_LESS                                                           \
                              : UVP_UNORDERED))

// A minimum or maximum skips a NaN, and takes -0 as less than +0.
#define DEFINE_PRECISION(Real, Bits, suffix)                                                       \
  static Real Real##_of(Word word) {                                                               \
    return (union {                                                                                \
             Bits bits;                                                                            \
             Real real;                                                                            \
           }){.bits = (Bits)word}                                                                  \
        .real;                                                                                     \
  }                                                                                                \
  static Word word_of_##Real(Real real) {                                                          \
    return (union {                                                                                \
             Bits bits;                                                                            \
             Real real;                                                                            \
           }){.real = real}                                                                        \
        .bits;                                                                                     \
  }                                                                                                \
  static Word extreme_##Real(Word first, Word second, bool greater) {                              \
    Real x = Real##_of(first), y = Real##_of(second);                                              \
    if (x == y)                                                                                    \
      return greater ? first & second : first | second;                                            \
    return isnan(y) || (greater ? x > y : x < y) ? first : second;                                 \
  }                                                                                                \
  static void compute_##Real(const Operation *operation) {                                         \
    OPERANDS(operation);                                                                           \
    const Word *c = operation->operands[2];                                                        \
    int opcode = operation->instruction->opcode, relation = operation->instruction->detail;        \
    switch (opcode) {                                                                              \
    case UVP_VADD:                                                                                 \
      EACH(word_of_##Real(Real##_of(a[i]) + Real##_of(b[i])));                                     \
    case UVP_VSUB:                                                                                 \
      EACH(word_of_##Real(Real##_of(a[i]) - Real##_of(b[i])));                                     \
    case UVP_VMUL:                                                                                 \
      EACH(word_of_##Real(Real##_of(a[i]) * Real##_of(b[i])));                                     \
    case UVP_VDIV:                                                                                 \
      EACH(word_of_##Real(Real##_of(a[i]) / Real##_of(b[i])));                                     \
    case UVP_VSQRT:                                                                                \
      EACH(word_of_##Real(sqrt##suffix(Real##_of(a[i]))));                                         \
    case UVP_VFMA:                                                                                 \
      EACH(word_of_##Real(fma##suffix(Real##_of(a[i]), Real##_of(b[i]), Real##_of(c[i]))));        \
    case UVP_VCMP:                                                                                 \
      EACH(FAILS(relation, Real##_of(a[i]), Real##_of(b[i])));                                     \
    default:                                                                                       \
      EACH(extreme_##Real(a[i], b[i], opcode == UVP_VMAX));                                        \
    }                                                                                              \
  }

DEFINE_PRECISION(float, uint32_t, f)
DEFINE_PRECISION(double, uint64_t, )

static Word all_bits(UvpType type) { return UINT64_MAX >> (64 - uvp_bits(type)); }

static Word quotient(int64_t x, int64_t y) { return y == -1 ? -(Word)x : y ? (Word)(x / y) : 0; }
static Word rest(int64_t x, int64_t y) { return y && y != -1 ? (Word)(x % y) : 0; }

static void compute_integers(const Operation *operation) {
  OPERANDS(operation);
  UvpType type = operation->instruction->type;
  int relation = operation->instruction->detail;
  Word all = all_bits(type);
  switch (operation->instruction->opcode) {
  case UVP_VADD:
    EACH((a[i] + b[i]) & all);
  case UVP_VSUB:
    EACH((a[i] - b[i]) & all);
  case UVP_VMUL:
    EACH(a[i] * b[i] & all);
  case UVP_VDIV:
    EACH(quotient(signed_value(a[i], type), signed_value(b[i], type)) & all);
  case UVP_VREM:
    EACH(rest(signed_value(a[i], type), signed_value(b[i], type)) & all);
  case UVP_VDIVU:
    EACH(b[i] ? a[i] / b[i] : 0);
  case UVP_VREMU:
    EACH(b[i] ? a[i] % b[i] : 0);
  case UVP_VMIN:
    EACH(signed_value(a[i], type) < signed_value(b[i], type) ? a[i] : b[i]);
  case UVP_VMAX:
    EACH(signed_value(a[i], type) > signed_value(b[i], type) ? a[i] : b[i]);
  case UVP_VMINU:
    EACH(MIN(a[i], b[i]));
  case UVP_VMAXU:
    EACH(MAX(a[i], b[i]));
  case UVP_VCMP:
    EACH(FAILS(relation, signed_value(a[i], type), signed_value(b[i], type)));
  case UVP_VCMPU:
    EACH(FAILS(relation, a[i], b[i]));
  case UVP_VSHL:
    EACH(a[i] << b[i] % 64 & all);
  case UVP_VSHR:
    EACH(a[i] >> b[i] % 64);
  case UVP_VSAR:
    EACH((Word)(signed_value(a[i], type) >> b[i] % 64) & all);
  default:
    EACH((a[i] + (Word)i * b[i]) & all);
  }
}

static double real_value(Word word, UvpType type) {
  return type == UVP_SINGLE ? float_of(word) : double_of(word);
}

// C leaves the result open for a number that does not fit.
static Word truncated(double real) {
  return real >= 0 && real < 0x1p64    ? (Word)real
         : real >= -0x1p63 && real < 0 ? (Word)(int64_t)real
                                       : 0;
}

#define AS_REAL(type, number)                                                                      \
  ((type) == UVP_SINGLE ? word_of_float((float)(number)) : word_of_double((double)(number)))

static Word converted(const UvpInstruction *instruction, Word word) {
  UvpType to = instruction->type, from = instruction->from;
  if (from & UVP_REAL)
    return to & UVP_REAL ? AS_REAL(to, real_value(word, from))
                         : truncated(real_value(word, from)) & all_bits(to);
  if (instruction->opcode == UVP_VCVTU)
    return to & UVP_REAL ? AS_REAL(to, word) : word & all_bits(to);
  return to & UVP_REAL ? AS_REAL(to, signed_value(word, from))
                       : (Word)signed_value(word, from) & all_bits(to);
}

void pagelane_unit_compute(const Operation *operation) {
  OPERANDS(operation);
  const UvpInstruction *instruction = operation->instruction;
  switch (instruction->opcode) {
  case UVP_VAND:
    EACH(a[i] & b[i]);
  case UVP_VOR:
    EACH(a[i] | b[i]);
  case UVP_MAND:
    EACH(a[i] && b[i]);
  case UVP_MOR:
    EACH(a[i] || b[i]);
  case UVP_VXOR:
    EACH(a[i] ^ b[i]);
  case UVP_MEQV:
    EACH(!a[i] == !b[i]);
  case UVP_MNOT:
    EACH(!a[i]);
  case UVP_VMOV:
  case UVP_MMOV:
    EACH(a[i]);
  case UVP_VMRG:
    EACH(operation->operands[2][i] ? b[i] : a[i]);
  case UVP_VCVT:
  case UVP_VCVTU:
    EACH(converted(instruction, a[i]));
  default:
    (instruction->type == UVP_DOUBLE   ? compute_double
     : instruction->type == UVP_SINGLE ? compute_float
                                       : compute_integers)(operation);
  }
}

// In the order of the elements, so that the result does not depend on the machine's figures.
Word pagelane_unit_sum(const Operation *operation) {
  UvpInstruction step = {operation->instruction->detail, operation->instruction->type, .detail = 0};
  bool keeps_nan = step.type & UVP_REAL && (step.opcode == UVP_VMIN || step.opcode == UVP_VMAX);
  Word total = operation->operands[0][0];
  for (int64_t i = 0; i < operation->length; i++) {
    const Word *element = &operation->operands[1][i];
    if (!is_active(operation, i))
      continue;
    if (keeps_nan && isnan(real_value(*element, step.type)))
      return *element;
    pagelane_unit_compute(&(Operation){&step, 1, &total, .operands = {&total, element}});
  }
  return total;
}
