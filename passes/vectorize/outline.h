// A VP loop waits for the vectorizer as a function that runs one arbitrary iteration:
//
//   for (i = lo; i < hi; i++) {          if (lo < hi) f.vp(lo, hi, a);
//     __pagelane_vp_loop();        =>
//     a[i] = 0;                          void f.vp(lo, hi, a) { a[__pagelane_vp_index(lo, hi)] = 0;
//     }
//   }
//
// LLVM optimizes that function fully, and has no loop across which to carry a value.
#ifndef PAGELANE_PASSES_VECTORIZE_OUTLINE_H
#define PAGELANE_PASSES_VECTORIZE_OUTLINE_H

#include "passes/ir/flow.h"
#include "passes/pipeline.h"
#include "support/map.h"

#define VP_INDEX "__pagelane_vp_index"

typedef struct MarkedLoop {
  Block preheader, header, latch;
  Block test, exit; // the one way out leads from `test` to `exit`
  bool tests_first;
  Blocks body; // starts with the marker's block
  Map in_body;
} MarkedLoop;

// The loop runs while `counter + tested_ahead  predicate  bound`.
typedef struct Counting {
  Value counter, bound;
  LLVMIntPredicate predicate;
  bool tested_ahead;
} Counting;

// Each gives NULL, or why the loop is no VP loop.
const char *marked_loop_find(Arena *arena, Flow *flow, Value marker, MarkedLoop *loop);
const char *marked_loop_counting(const MarkedLoop *loop, Counting *counting);
bool marked_loop_body_has(const MarkedLoop *loop, Value value);
Values locals_used_in_body(Arena *arena, const MarkedLoop *loop);

// `counter` truncates the index, and loses nothing by that.
void widen_subscripts(Builder *b, const MarkedLoop *loop, Value counter);

// Both remove the markers. That of a VP loop inside another moves to the outer one's function.
void outline_loops(PassContext *context, Value function, Value marker_function);
void keep_loop_scalar(PassContext *context, Value marker);

// Calls of `function` then stay in place, and hinder nothing.
void declare_opaque(Value function);
void report_scalar(Value at, const char *reason);

// seal.c: keeps LLVM's loop vectorizer, and its unroller too if asked, from the loop that `latch`
// closes.
void seal_loop(Builder *b, Block latch, bool allow_unrolling);
void seal_loop_unrolled(Builder *b, Block latch, int count);

// restricted.c: the first before any loop of `function` is outlined.
Map find_restricted(Arena *arena, Value function);
void pass_on_restricted(Arena *arena, const Map *restricted, Value body);

#endif
