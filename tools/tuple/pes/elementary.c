// These call the C library for each PE, as the front end does, since SLEEF's last bit may differ.
#include "tools/tuple/pes/numbers.h"

#include <math.h>

#define KERNEL(name, Type, function)                                                               \
  static bool name(Plane *result, Value operand, Value unused) {                                   \
    (void)unused;                                                                                  \
    const Type *in =                                                                               \
        operand.varies ? (const Type *)operand.plane->words : (const Type *)&operand.word;         \
    const uint8_t *active = bytes_of(operand.varies ? machine.active : TRUE);                      \
    Type *out = (Type *)result->words;                                                             \
    bool has_trouble = false;                                                                      \
    for (long pe = operand.varies ? machine.count : 1; pe--;) {                                    \
      out[pe] = active[pe] ? function(in[pe]) : 0;                                                 \
      has_trouble |= !isfinite(out[pe]);                                                           \
    }                                                                                              \
    return has_trouble;                                                                            \
  }

#define ELEMENTARY(name, function)                                                                 \
  KERNEL(function##_singles, float, function##f)                                                   \
  KERNEL(function##_doubles, double, function)                                                     \
  const Operation name = {{NULL, function##_singles, function##_doubles}, TAG_NIL, TAG_SINGLE};

ELEMENTARY(SINE, sin)
ELEMENTARY(COSINE, cos)
ELEMENTARY(EXPONENTIAL, exp)
ELEMENTARY(LOGARITHM, log)
