// What each function needs of on-chip memory: uses.c finds where it takes and frees some, and
// peak.c adds that up along its branches.
#ifndef PAGELANE_PASSES_STAGE_PEAK_H
#define PAGELANE_PASSES_STAGE_PEAK_H

#include "passes/stage/stage.h"
#include "support/map.h"

// Bytes: the most on any path, and the least.
typedef struct Amount {
  int64_t most, sure;
} Amount;

typedef enum UseKind {
  USE_NONE,
  USE_TAKE,
  USE_FREE,
  USE_REST,    // automatic staging, which takes what is free and gives it back
  USE_CALL,    // of a function in the module
  USE_UNKNOWN, // a call that may free whatever it can reach
} UseKind;

typedef struct ChipUse {
  UseKind kind;
  Value at;
  Value holder;  // what stands for the buffer: its window, or the call that gave it
  int64_t bytes; // that are taken; -1 if they are not constant
  bool is_window;
} ChipUse;

ChipUse chip_use_of(Value instruction);
// Whether code that is not in sight could get hold of the pointer, and so free it.
bool buffer_escapes(Value pointer);
// The functions that take or free on-chip memory, be it through their callees.
Map chip_users(Arena *arena, LLVMModuleRef module);

#endif
