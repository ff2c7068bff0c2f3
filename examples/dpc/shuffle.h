// The order of the list in ranking.dpc and its twin.
#ifndef SHUFFLE_H
#define SHUFFLE_H

#include "example.h"

// The numbers below `count`, in a random order.
static inline int *shuffled(int count) {
  int *order = allocate(count, sizeof *order);
  for (int i = 0; i < count; i++) {
    long other = random_below(i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}

#endif
