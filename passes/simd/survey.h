// What is known of how a simd loop's values move with its counter.
#ifndef PAGELANE_PASSES_SIMD_SURVEY_H
#define PAGELANE_PASSES_SIMD_SURVEY_H

#include "passes/ir/evolution.h"
#include "passes/simd/simd_loop.h"

typedef struct Access {
  Value instruction, pointer, object;
  int64_t bytes; // 0 if unknown
  bool writes;
} Access;

typedef struct Survey {
  PassContext *context;
  SimdLoop *loop;
  Evolution *evolution;
  FlowLoop *natural;
  Map varying, advancing; // what depends on the counter; and what moves along with it
  Map reach;              // for a block, the Map of blocks that follow it in an iteration
  VEC(Access) accesses;
} Survey;

// Finds what varies, and leaves the rest empty.
Survey survey_create(PassContext *context, Evolution *evolution, SimdLoop *loop);
Map derived_from_counter(const Survey *s, bool only_advancing);
bool small_constant(Formula formula, int64_t *result);
// How far `value` moves from one iteration to the next, if that is a constant.
bool stride_of(const Survey *s, Value value, int64_t *stride);

#endif
