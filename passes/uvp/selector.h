// What the parts of instruction selection share.
#ifndef PAGELANE_PASSES_UVP_SELECTOR_H
#define PAGELANE_PASSES_UVP_SELECTOR_H

#include "passes/uvp/linear.h"

typedef struct Selector {
  Code *code;
  Builder *b;
  Linears linears;
  const Map *resident;
  Map virtuals; // for vectors and resident sums
  Map scalars;  // for the scalar processor's values
  Map spread;   // for splats that must be in a vector or mask register
  Stretch *strip, *stretch;
  Steps *steps; // of that stretch
  Value origin; // the instruction being selected
  bool fuses;
} Selector;

// select_operands.c
// For a condition, the register holds the opposite, as a mask would.
Virtual *scalar_operand(Selector *s, Value scalar);
Virtual *number_operand(Selector *s, uint64_t bits);
// A vector or mask register, or a scalar one if all lanes are alike.
Virtual *vector_operand(Selector *s, Value vector);
// Never a scalar register, unless `value` is a resident sum.
Virtual *register_of(Selector *s, Value value);
Virtual *sequence_of(Selector *s, Linear linear);
// NULL if all lanes are active.
Virtual *mask_of(Selector *s, Value mask);
// Appends a step. Unless `file` is FILE_NONE it has a result, which is returned.
Virtual *add_step(Selector *s, UvpFile file, Step step);
Virtual *add_binary(Selector *s, UvpOpcode opcode, UvpType type, Virtual *first, Virtual *second);
Virtual *with_number(Selector *s, UvpOpcode opcode, UvpType type, Virtual *value, uint64_t number);

// select_memory.c
Virtual *select_address(Selector *s, Value pointers);
Virtual *select_access(Selector *s, Value call);

// select_division.c
Virtual *select_easy_division(Selector *s, Value division, uint64_t divisor);

// select_arithmetic.c
Virtual *select_operation(Selector *s, Value instruction);

#endif
