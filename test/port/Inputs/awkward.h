// A port whose limits and faults a test chooses. Its engine checks each transfer against the limits,
// and carries it out early or late. Static memory lies behind a cache that the engine does not see.
#ifndef PAGELANE_TEST_PORT_AWKWARD_H
#define PAGELANE_TEST_PORT_AWKWARD_H

#include <stddef.h>

typedef struct Traffic {
  size_t page; // that no transfer may cross, unless 0
  long transfers, with_rows, bytes;
} Traffic;

extern Traffic awkward_traffic;

// Until this is called, the seed is the variable SEED, and FAULT may name a fault.
void awkward_choose_limits(unsigned seed);

#endif
