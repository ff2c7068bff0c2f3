// The rules for the number of dimensions and for constant operands, in every language.
#include "frontend/scm/directive.h"

#define ERROR(operand, ...) translation_error(translation, (operand)->first, __VA_ARGS__)

bool directive_check_rank(Translation *translation, const Directive *begin) {
  if (begin->array_rank == 1 || begin->array_rank == directive_rank(begin))
    return true;
  ERROR(begin->operands.items,
        "wrong number of operands: '%s' has %d dimensions, so 'begin' takes %d", begin->array,
        begin->array_rank, 1 + 2 * begin->array_rank);
  return false;
}

// Where the faster dimensions make no single run, or a figure is unknown, the type alone counts.
static void check_strides(Translation *translation, const Directive *begin) {
  long long run = 1;
  for (int i = begin->array_rank; i--;) {
    const Operand *size = &begin->operands.items[1 + i], *stride = size + begin->array_rank;
    long long pitch = begin->pitches[i];
    if (pitch < run)
      return;
    if (stride->is_constant && stride->value && stride->value != pitch - run)
      ERROR(stride, "stride %lld contradicts the declared shape of '%s', whose gap here is %lld",
            stride->value, begin->array, pitch - run);
    if (!size->is_constant || (size->value > 1 && pitch != run) ||
        __builtin_mul_overflow(run, size->value, &run))
      return;
  }
}

static void check_at_least(Translation *translation, const Operand *operands, int count,
                           int least) {
  for (const Operand *operand = operands; operand < operands + count; operand++)
    if (operand->is_constant && operand->value < least)
      ERROR(operand, least ? "a size must be positive" : "a stride cannot be negative");
}

static void check_begin(Translation *translation, const Directive *begin) {
  int rank = directive_rank(begin);
  check_at_least(translation, begin->operands.items + 1, rank, 1);
  check_at_least(translation, begin->operands.items + 1 + rank, rank, 0);
  if (begin->array_rank > 1)
    check_strides(translation, begin);
  const Operand *buffers = &VEC_LAST(&begin->operands);
  if (begin->has_buffers && (!buffers->is_constant || buffers->value < 1 || buffers->value > 2))
    ERROR(buffers, "the number of buffers must be the constant 1 or 2");
}

static void check_part(Translation *translation, const Directive *directive) {
  int rank = directive_rank(directive);
  for (int i = 1; i <= rank; i++) {
    const Operand *size = &directive->operands.items[rank + i];
    const Operand *reserved = &directive->begin->operands.items[i];
    if (size->is_constant && reserved->is_constant && size->value > reserved->value)
      ERROR(size, "size %lld is larger than the %lld that 'begin' reserved for '%s'", size->value,
            reserved->value, directive->array);
  }
}

void directive_check_figures(Translation *translation, const Directive *directive) {
  if (directive->verb == VERB_BEGIN)
    check_begin(translation, directive);
  else if (directive->verb <= VERB_PREFETCH)
    check_part(translation, directive);
  else if (directive->verb == VERB_TILE)
    check_at_least(translation, directive->operands.items, directive->operands.count, 1);
}
