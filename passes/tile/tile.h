// The part of pagelane-stage that needs no directives: it tiles regular nests, and has the runtime
// move their arrays.
#ifndef PAGELANE_PASSES_TILE_TILE_H
#define PAGELANE_PASSES_TILE_TILE_H

#include "passes/ir/evolution.h"

// Of the functions that make up a staged nest, and of their VP loops.
#define STAGED_ATTRIBUTE "pagelane-staged"
// Its value for a VP loop that does so little of the work that short code is worth more than speed.
#define STAGED_MINOR "minor"

// Whether `function` asks for small or checked code, and so is not staged automatically.
bool has_attribute_against(Value function);

// On the frontend's IR.
bool tile_run(PassContext *context);

// functions.c: those that may have nests to stage, in the order in which to try them.
Values functions_to_stage(PassContext *context, bool has_unit);

// ragged.c: if it succeeds, `evolution` is stale.
bool give_ragged_loop_to_unit(PassContext *context, Evolution *evolution, FlowLoop *loop);

// tables.c
// A test of whether LLVM may know elements of the array at `base`.
Value build_is_table(Builder *b, Value base);
// Decides those tests, once functions are inlined.
bool settle_tables(PassContext *context);

// unrolling.c: after settle_tables.
void make_way_for_unrolling(PassContext *context, Value function);

// shortcuts.c
// Ends the optimization of a staged function that only calls the runtime.
void settle_glue(PassContext *context, Value function);
// After the vectorizer, and after all optimization.
bool tile_rest(PassContext *context);
bool tile_finish(PassContext *context);

#endif
