// What the parts that execute the unit's instructions share. A register holds each element in a
// word, without sign extension, and a mask holds 1 where it is false.
#ifndef PAGELANE_RUNTIME_MODEL_UNIT_EXECUTE_H
#define PAGELANE_RUNTIME_MODEL_UNIT_EXECUTE_H

#include "runtime/model/unit/clock.h"

typedef uint64_t Word;

// An instruction with its registers looked up. A scalar operand has been spread over a vector.
typedef struct Operation {
  const UvpInstruction *instruction;
  int64_t length;
  Word *result;
  const Word *operands[UVP_OPERANDS];
  const Word *mask; // or NULL
  const char *where;
} Operation;

static inline bool is_active(const Operation *operation, int64_t element) {
  return !operation->mask || !operation->mask[element];
}

static inline void *pointer_of(Word word) {
  return (void *)word; // NOLINT(performance-no-int-to-ptr)
}

static inline int64_t signed_value(Word word, UvpType type) {
  int spare = 64 - uvp_bits(type);
  return (int64_t)(word << spare) >> spare;
}

// Executes an instruction, as two words, with the scalar processor's `value` for it. Gives what the
// instruction hands back.
uint64_t __pagelane_model_issue(uint64_t low, uint64_t high, uint64_t value, const char *where);

// arithmetic.c: gives every element a result, whatever the mask.
void pagelane_unit_compute(const Operation *operation);
Word pagelane_unit_sum(const Operation *operation);

// memory.c
Touch pagelane_unit_access(const Operation *operation);
// For a copy or a fill, which is timed as the loads and stores of its strips.
void pagelane_unit_move(const UvpInstruction *instruction, char *to, Word source, size_t bytes,
                        const char *where);

#endif
