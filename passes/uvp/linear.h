// Vectors whose lane l holds base + l * stride. The scalar processor computes the two, and the unit
// needs no vector at all for such an address.
#ifndef PAGELANE_PASSES_UVP_LINEAR_H
#define PAGELANE_PASSES_UVP_LINEAR_H

#include "passes/uvp/code.h"

// Pointers are held as integers. A splat may have any type.
typedef struct Linear {
  Value base;   // NULL if the vector is not linear
  Value stride; // NULL for a splat
} Linear;

typedef struct Linears {
  Arena *arena;
  Builder *b;
  Flow *flow;
  Value position; // the instruction being selected
  Map known;
} Linears;

// An instruction must first be asked about where it stands.
Linear linear_of(Linears *l, Value vector);

// A pointer as a linear part plus vectors that are scaled. A narrow one has a sign.
typedef struct Addend {
  Value vector;
  int64_t scale;
} Addend;
typedef struct Sum {
  Linear linear;
  VEC(Addend) addends;
} Sum;
Sum sum_of(Linears *l, Value pointers);

#endif
