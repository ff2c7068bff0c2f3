// What the parts of pagelane-lower share.
#ifndef PAGELANE_PASSES_LOWER_LOWERING_H
#define PAGELANE_PASSES_LOWER_LOWERING_H

#include "passes/lower/cost.h"
#include "passes/pipeline.h"
#include "support/map.h"

typedef VEC(const char *) Names;

typedef struct Lowering {
  const Machine *machine;
  Arena *arena;
  Builder *b;
  Map texts;  // text -> its constant
  Map arrays; // place -> the Names of the arrays that the source uses there
} Lowering;

// constants.c
Value lowering_text(Lowering *lowering, const char *text);
// The runtime's variable `name`.
Value lowering_variable(Lowering *lowering, const char *name, Type type);
Value lowering_where(Lowering *lowering, Value instruction);

// pages.c; says whether there were any
bool lower_page_calls(Lowering *lowering);

// arrays.c
void arrays_record(Lowering *lowering, Value function);
void arrays_recall(Lowering *lowering);

// count.c
void instrument_counts(Lowering *lowering, Value function);

// nests.c
void instrument_nests(Lowering *lowering, Value function);

// startup.c
bool startup_is_added(Lowering *lowering);
void startup_add(Lowering *lowering);
void startup_mark_native(Lowering *lowering);

#endif
