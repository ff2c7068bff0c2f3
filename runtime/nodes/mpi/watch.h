// Waiting for MPI: without delay if the answer comes soon, without burning a core if it does not,
// and not for ever.
#ifndef PAGELANE_RUNTIME_NODES_MPI_WATCH_H
#define PAGELANE_RUNTIME_NODES_MPI_WATCH_H

#include "runtime/nodes/wire.h"

#include <stdbool.h>

// One half of a transfer, which needs its peer to start the other.
typedef struct Half {
  int peer;
  Channel channel;
  bool is_receive;
  uint64_t ordinal; // among those that agree in the above, from 1
} Half;

typedef struct Vigil {
  Half half;
  unsigned polls;
  double start, next_probe;
} Vigil;

// Both are collective. A node is crowded if there are fewer cores than nodes to use them.
void watch_start(bool is_crowded) LONG_NAME(watch_start);
void watch_finish(void) LONG_NAME(watch_finish);

// The half that would be started next, and the same when it is.
Half watch_next(int peer, Channel channel, bool is_receive) LONG_NAME(watch_next);
Half watch_count(int peer, Channel channel, bool is_receive) LONG_NAME(watch_count);

// Call watch_idle after each poll that finds the half unfinished.
Vigil watch_begin(Half half) LONG_NAME(watch_begin);
void watch_idle(Vigil *vigil) LONG_NAME(watch_idle);

#endif
