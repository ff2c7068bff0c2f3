// The step of a block that is running, and what it has asked for. Only the leading thread changes
// this, between barriers.
#ifndef PAGELANE_RUNTIME_DPC_NODES_STEP_H
#define PAGELANE_RUNTIME_DPC_NODES_STEP_H

#include "runtime/dpc/nodes/spread.h"

typedef struct Want {
  Spread *spread;
  Held *held; // NULL for a variable
  View view;
  bool all, some, writes;
  Offsets neighbours;
  bool is_for_later; // so the step need not wait for those
  LIST(long) vps;    // the same for all nodes
  Runs ids;          // that this node's VPs read
  long owner_end;    // up to where the last of those may grow
  bool names_all;
  Runs asked; // that other nodes' do
} Want;

typedef struct Step {
  Spread *spread;
  int manner;
  long only, number;
  bool in_block;
  LIST(Want) wants; // entries beyond the count keep their lists' memory
  Want *selected;
  const Halo *overlapped; // set while an exchange runs beside the interior
} Step;

extern Step pagelane_step;

static inline bool step_is_everywhere(void) { return pagelane_step.manner & __dpc_everywhere; }

// exchange.c
void exchange_start(bool may_overlap);
void exchange_finish(void);

#endif
