// Arithmetic on all PEs at once, for operands of one type each.
#ifndef PAGELANE_TOOLS_TUPLE_PES_NUMBERS_H
#define PAGELANE_TOOLS_TUPLE_PES_NUMBERS_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

// A kernel does not report errors. Where it has no plain answer, it leaves an infinity, a NaN or a
// number too large for a fixnum, and then gives true. If neither operand has a plane, it fills only
// the first place.
typedef bool Kernel(Plane *result, Value left, Value right);

enum { NUMBER_TYPES = 3 }; // from TAG_FIXNUM on

typedef struct Operation {
  Kernel *kernels[NUMBER_TYPES]; // NULL leaves the type to the front end
  Tag result;                    // TAG_NIL if it is that of the operands
  Tag least;                     // the narrowest type that it works in
} Operation;

extern const Operation ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR, CEILING, TRUNCATE, ROUND, MOD, REM,
    LOGAND, LOGIOR, LOGXOR, SHIFT, LESS, AT_MOST, EQUAL, ABSOLUTE, SQUARE_ROOT, SINE, COSINE,
    EXPONENTIAL, LOGARITHM;

// To a wider type. `is_exact` is cleared if a fixnum may have been rounded.
Value convert(Value number, Tag tag, bool *is_exact);
// T where a kernel has left no plain answer.
Value is_troubled(Value result);
// T where `number`, a fixnum, is not from 0 to below `limit`.
Value is_outside(Value number, Value limit);
// Combines the numbers of the active PEs. Gives false if that has no plain answer.
typedef enum Combiner {
  BY_NOTHING,
  BY_SUM,
  BY_PRODUCT,
  BY_MAX,
  BY_MIN,
  BY_AND,
  BY_OR,
  BY_XOR
} Combiner;
bool combine(Combiner combiner, Value numbers, Value *result);

#pragma GCC visibility pop

#endif
