#ifndef PAGELANE_RUNTIME_NODES_MPI_CORES_H
#define PAGELANE_RUNTIME_NODES_MPI_CORES_H

#include "runtime/nodes/names.h"

#include <stdbool.h>

// Collective. Sizes this node's team so that the nodes of a host share its cores, unless
// OMP_NUM_THREADS is set. Returns whether there are too few for one each.
bool cores_share(void) LONG_NAME(cores_share);

#endif
