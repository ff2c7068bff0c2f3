// Strip mining for the µVP, whose vector length is set anew for each strip. passes/uvp/uvp.h shows
// the loop that it takes.
#ifndef PAGELANE_PASSES_VECTORIZE_STRIPS_H
#define PAGELANE_PASSES_VECTORIZE_STRIPS_H

#include "passes/vectorize/plan.h"

// Before the body is analysed.
void strips_unroll_inner_loops(PassContext *context, Value function);
// NULL, or why the loop is better left scalar, with the cause in `at`.
const char *plan_strips(PassContext *context, const Body *body, Plan *plan, Value *at);

// Whether the strips may run, and the lanes of the next one, as an i32.
Value build_unit_test(Builder *b);
Value build_strip(Builder *b, Value left, int most);

// A loop of the scalar processor over the lanes of a strip, in which each active one may give an
// element of `type`: a vector, or a struct of them. That may be NULL, and so may `mask`.
typedef struct LaneLoop {
  CountedLoop loop; // its counter is the lane
  Block before, test, skipped;
} LaneLoop;
LaneLoop begin_lanes(Builder *b, Value length, Value mask);
Value end_lanes(Builder *b, const LaneLoop *lanes, Value element, Type type);

#endif
