// How an access moves through memory.
#ifndef PAGELANE_PASSES_CLASSIFY_PATTERN_H
#define PAGELANE_PASSES_CLASSIFY_PATTERN_H

#include "passes/ir/evolution.h"
#include "support/map.h"

// In order of precedence.
typedef enum Pattern { PATTERN_STILL, PATTERN_STREAM, PATTERN_STRIDE, PATTERN_IRREGULAR } Pattern;

typedef struct Use {
  Value access, address;
  FlowLoop *loop; // the innermost around it, as written
} Use;
typedef VEC(Use) Uses;

typedef struct Survey {
  Arena *arena;
  LLVMTargetDataRef layout;
  Evolution *evolution;
  Map changing; // loads of what their nest also stores
} Survey;

// The innermost loop that moves the address, or NULL.
FlowLoop *use_moving_loop(const Survey *survey, const Use *use);
Pattern use_pattern(const Survey *survey, const Use *use);
// Of regular uses, which may be the same: whether they touch one element in different iterations.
bool uses_meet_again(const Survey *survey, const Use *one, const Use *other);
bool use_has_known_range(const Survey *survey, const Use *use);

#endif
