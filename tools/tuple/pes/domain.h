// One virtual processor for each PE. Its members keep the books of its heap.
#ifndef PAGELANE_TOOLS_TUPLE_PES_DOMAIN_H
#define PAGELANE_TOOLS_TUPLE_PES_DOMAIN_H

#include "tools/tuple/pes/lanes.h"

#include <dpc.h>

extern domain pe {
  long free_cell, last_chunk; // the heads of two lists; 0 ends them
  long cells_used;
} pes[];

// An operand that may be the same on all PEs. `name` is then this PE's.
#define OPERAND(Type, name, value, field)                                                          \
  const Type *restrict name##_lanes = (value).varies ? (const Type *)(value).plane->field : NULL;  \
  Type name##_same;                                                                                \
  __builtin_memcpy(&name##_same, &(value).word, sizeof(Type))
#define LANE(name) (name##_lanes ? name##_lanes[ID] : name##_same)

static const uint64_t fixnum_span = 1ULL << FIXNUM_BITS;

// The trouble of a result is a number that is above 0 only if it is no plain answer.
static inline uint64_t int64_t_trouble(int64_t x) {
  return ((uint64_t)x + fixnum_span / 2) & -fixnum_span;
}
static inline uint32_t float_trouble(float x) { return __builtin_bit_cast(uint32_t, x - x); }
static inline uint64_t double_trouble(double x) { return __builtin_bit_cast(uint64_t, x - x); }

#endif
