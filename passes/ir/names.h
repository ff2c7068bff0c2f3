// The user's names for arrays and counters. They come from debug information, which the clang
// plugin turns on whenever names are wanted, and otherwise from the names of values.
#ifndef PAGELANE_PASSES_IR_NAMES_H
#define PAGELANE_PASSES_IR_NAMES_H

#include "passes/ir/ir.h"
#include "support/map.h"

typedef struct Namer {
  Arena *arena;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  Map variables; // a variable's storage or value -> what describes it
} Namer;

// Knows the values that `function` has now.
Namer namer_create(Arena *arena, Value function);
// The array that a load or store uses, such as "a" or "m->data". It is "" for a plain variable, for
// generated code, and where nothing tells.
const char *namer_array(const Namer *namer, Value access);
// The scalar that a load reads, such as "m->rows", or "".
const char *namer_scalar(const Namer *namer, Value load);
// The variable that holds `value`, such as a loop's phi, or "".
const char *namer_variable(const Namer *namer, Value value);
// Notes its array on each access, which keeps `p` apart from `a` once `p = a` has been optimized.
void names_attach(Arena *arena, Value function);

#endif
