// Runs alternatives one after the other, each on its own PEs, and merges their values.
//
//   Branches branches = branches_open();
//   if (branch_enter(&branches, mask)) branch_leave(&branches, ...);   for each of disjoint masks
//   return branches_close(&branches);
#ifndef PAGELANE_TOOLS_TUPLE_PES_BRANCHES_H
#define PAGELANE_TOOLS_TUPLE_PES_BRANCHES_H

#include "tools/tuple/pes/lanes.h"

typedef struct Branches {
  Value remaining; // those that were active at the start, and have not jumped away
  Value entered;
  Value result;
  bool has_result;
} Branches;

static inline Branches branches_open(void) {
  return (Branches){.remaining = *push(machine.active)};
}

static inline bool branch_enter(Branches *branches, Value mask) {
  assign(&machine.active, branches->entered = mask);
  return !is_none(mask);
}

static inline void branch_leave(Branches *branches, Value value) {
  if (!is_none(machine.active)) {
    branches->result =
        *push(branches->has_result ? choose(machine.active, value, branches->result) : value);
    branches->has_result = true;
  }
  if (!is_identical(machine.active, branches->entered))
    branches->remaining =
        split(branches->remaining, split(branches->entered, machine.active).no).no;
}

static inline Value branches_close(const Branches *branches) {
  assign(&machine.active, branches->remaining);
  return branches->result;
}

#endif
