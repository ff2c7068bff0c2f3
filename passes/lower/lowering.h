// What the parts of pagelane-lower share.
#ifndef PAGELANE_PASSES_LOWER_LOWERING_H
#define PAGELANE_PASSES_LOWER_LOWERING_H

#include "passes/ir/flow.h"
#include "passes/ir/notes.h"
#include "passes/lower/cost.h"
#include "passes/pipeline.h"
#include "support/map.h"

typedef struct Lowering {
  const Machine *machine;
  Arena *arena;
  Builder *b;
  Map texts;   // text -> its constant
  Map arrays;  // place -> the Texts that name the arrays which the source uses there
  Map sources; // a file's name -> what was noted of it
} Lowering;

// constants.c
Value lowering_text(Lowering *lowering, const char *text);
// The runtime's variable `name`.
Value lowering_variable(Lowering *lowering, const char *name, Type type);
Value lowering_where(Lowering *lowering, Value instruction);
Value lowering_record(Lowering *lowering, const char *name, Value *fields, int count);
// An array of these pointers, and NULL.
Value lowering_list(Lowering *lowering, const char *name, Values items);

// pages.c; says whether there were any
bool lower_page_calls(Lowering *lowering);

// arrays.c
void arrays_record(Lowering *lowering, Value function);
void arrays_recall(Lowering *lowering);

// sources.c
void sources_record(Lowering *lowering, Value function);
void sources_recall(Lowering *lowering);
// The runtime's Spans for the nests of the source that hold `location`, and for its line alone.
Values spans_around(Lowering *lowering, SourceLocation location);
Value span_of_line(Lowering *lowering, SourceLocation location);

// labels.c
void instrument_labels(Lowering *lowering, Value function);

// count.c
void instrument_counts(Lowering *lowering, Value function);

// nests.c
SourceLocation loop_location(Lowering *lowering, FlowLoop *loop);
void instrument_nests(Lowering *lowering, Value function);

// startup.c
bool startup_is_added(Lowering *lowering);
void startup_add(Lowering *lowering);
void startup_mark_native(Lowering *lowering);

#endif
