// What a piece of parallel code reads and writes, and whether VPs may meet in it.
//
// Code in which they cannot meet is *local*: each VP may run all of it before the next one starts.
#ifndef PAGELANE_FRONTEND_DPC_EFFECTS_H
#define PAGELANE_FRONTEND_DPC_EFFECTS_H

#include "frontend/dpc/place.h"

typedef enum Mode {
  MODE_READ,
  MODE_WRITE,
  MODE_COMBINE, // contributes to a reduction, whose result is stored after the sweep
} Mode;

typedef struct Access {
  Place place;
  Mode mode;
  const Term *term;
  const char *exact_op; // of a combination whose order does not matter
  FunctionKind callee;  // FUNCTION_VISIBLE or FUNCTION_MEMBER if made inside such a function
  bool in_loop, independent;
} Access;

typedef struct Cause {
  const Term *term;
  const char *text;
} Cause;

typedef struct Effects {
  VEC(Access) accesses;
  // These are read from other VPs and then stored. The stores go to the spare copy, and the two
  // copies trade places afterwards.
  Members renamed;
  Cause cause; // why it is not local; no term if it is
} Effects;

typedef struct Summary {
  Effects effects;
  long weight;
  long terms; // with those of the member functions that are inlined into it
  bool uses_coordinates;
  int epoch;
  bool in_progress;
} Summary;

typedef enum StoreKind {
  STORE_PARALLEL, // every VP has a place of its own
  STORE_ONCE,     // a mono value in a mono place
  STORE_LAST,     // one place, where the highest VP wins
  STORE_TREE,     // one place, to which all contribute by a reduction
  STORE_ORDERED,  // in the order of ID
} StoreKind;

Effects effects_of(const Scope *scope, const Term *term);
// The same for the operands of a store or call.
Effects effects_of_operands(const Scope *scope, const Term *term);
// Why a VP cannot go on from `first` to `second` without waiting for the others, if it cannot.
// Adds to `renamed` what that takes.
Cause effects_meet(const Scope *scope, const Effects *first, const Effects *second,
                   Members *renamed);
bool accesses_meet(const Scope *scope, const Access *a, const Access *b);
// Whether either writes what the other touches, on whichever VP.
bool effects_interfere(const Scope *scope, const Effects *a, const Effects *b);
void effects_add(const Scope *scope, Effects *effects, Access access);
void effects_merge(const Scope *scope, Effects *effects, const Effects *more);

// stores.c
StoreKind store_kind(const Scope *scope, const Term *store);
// Whether a STORE_TREE can gather within a sweep, and reach its target after it.
bool store_is_deferred(const Scope *scope, const Term *store);

// Summarizes the functions that parallel code calls, and marks them as reached.
void summarize_calls(const Scope *scope, Term *body);
// What the callee itself does. Has a cause if VPs must call it in turn, or together.
Effects effects_of_callee(const Scope *scope, const Term *call);
bool function_runs_alone(const Function *function);
// Whether the body of a member function that runs alone replaces each call of it.
bool function_is_inlined(const Function *function);
bool call_may_write_through(const Scope *scope, const Term *call, const Term *part_of_argument);

// weight.c: an estimate of one VP's operations.
long term_weight(const Term *term);
// The same where loops take their bounds from variables, as they are when `region` starts.
typedef struct Weight {
  long fixed;
  const char *more; // NULL, or C that starts with a plus
} Weight;
Weight term_weight_in(Arena *arena, const Region *region, const Term *term);
void weight_add(Arena *arena, Weight *sum, Weight part, long factor);
const char *weight_text(Arena *arena, Weight weight);
// Whether computing it costs less than keeping its value in a plane.
bool term_is_light(const Term *term);

#endif
