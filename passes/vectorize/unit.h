// The vector unit that a function has.
#ifndef PAGELANE_PASSES_VECTORIZE_UNIT_H
#define PAGELANE_PASSES_VECTORIZE_UNIT_H

#include "passes/pipeline.h"

typedef struct VectorUnit {
  int bits, registers;
  int masked_bits; // the narrowest element that it loads and stores under a mask; 0 if none
  bool is_x86, fuses;
  bool gathers; // faster than scalar loads do
  bool divides; // integers
} VectorUnit;

VectorUnit vector_unit_of(PassContext *context, Value function);

#endif
