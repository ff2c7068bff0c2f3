// A formula on floats, as steps for a machine with an accumulator and a stack. Each PE runs them
// all before the next starts, so what lies between them stays in registers.
#ifndef PAGELANE_TOOLS_TUPLE_PES_STEPS_H
#define PAGELANE_TOOLS_TUPLE_PES_STEPS_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

// The last two have the accumulator on their right.
typedef enum Action {
  DO_LOAD,
  DO_ADD,
  DO_MULTIPLY,
  DO_SUBTRACT,
  DO_DIVIDE,
  DO_SUBTRACT_FROM,
  DO_DIVIDE_INTO,
  ACTIONS
} Action;

// A step's code is one of these plus an action. A load from the stack is a store to it instead.
typedef enum Source { FROM_LANES = 0, FROM_SAME = ACTIONS, FROM_STACK = 2 * ACTIONS } Source;

enum { MOST_STEPS = 64, MOST_SAVED = 8 };

typedef struct Step {
  int code;
  union {
    const void *lanes;
    int64_t same;
  };
} Step;

// Inactive PEs get `otherwise`, if that is a plane of the result's type. Gives false if a step had
// no plain answer on some PE.
bool run_steps(const Step *steps, int count, Value result, Value otherwise);

#pragma GCC visibility pop

#endif
