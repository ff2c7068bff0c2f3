// Plans in the user's own words: remarks, and the listing of --print-plan.
#ifndef PAGELANE_PASSES_TILE_PRINT_H
#define PAGELANE_PASSES_TILE_PRINT_H

#include "passes/ir/names.h"
#include "passes/tile/emit.h"
#include "runtime/tiles/grid.h"

typedef struct Writer {
  Coder coder; // in which symbols are constants
  Arena *arena;
  Namer namer;
  Map words;                            // what stands for each of isl's names, by its text
  Map unnamed;                          // the names made up for values
  const char *counters[NEST_MAX_DEPTH]; // of the statement or the loops at hand
} Writer;

// What the runtime would choose for a band.
typedef struct Preview {
  const Word *values;
  Grid grid;
  struct {
    int buffers, level; // no buffers if the part stays in main memory
  } parts[BAND_MAX_PARTS];
} Preview;

// words.c
Writer writer_create(Plan *plan, Builder *b);
const char *symbol_text(Writer *w, Value value);
const char *array_text(Writer *w, const Array *array);
// The second window on `a` in the band at hand is a_2.
const char *part_text(Writer *w, const PartPlan *part);
const char *loop_text(Writer *w, const Loop *loop);
const char *axis_text(Writer *w, const Tiling *tiling, int axis);
const char *expression_text(Writer *w, isl_ast_expr *expression);
const char *quantity_text(Writer *w, const Quantity *quantity);
const char *statement_text(Writer *w, const Statement *statement);
void writer_name(Writer *w, isl_id *id, const char *text);
// "a, b" from "a" and "b"; `list` may be NULL.
const char *text_joined(Writer *w, const char *list, const char *separator, const char *item);

// preview.c
// Gives the symbols values, and says which.
const char *assume_sizes(Writer *w);
Preview preview_band(Writer *w, const Tiling *tiling);

// remarks.c
void report_plan(Plan *plan, Builder *b);

// print.c
void print_plan(Plan *plan, Builder *b);

#endif
