// What a node sends and receives so that its VPs can read their neighbours.
#ifndef PAGELANE_RUNTIME_DPC_NODES_HALO_H
#define PAGELANE_RUNTIME_DPC_NODES_HALO_H

#include "runtime/dpc/nodes/layout.h"

// Along the ring of IDs, or in each dimension. Both are from 0 to below the extent.
typedef struct Offset {
  long ring, grid[DIMENSIONS];
} Offset;
typedef LIST(Offset) Offsets;

typedef struct Halo {
  Offsets offsets;
  Runs sent, received;
  Runs interior, edge; // the node's own VPs, by whether they read what is received
} Halo;
typedef LIST(Halo *) Halos;

bool offsets_include(const Offsets *offsets, Offset offset);
// `known` keeps the result until halos_forget.
const Halo *halo_of(Halos *known, const Layout *layout, const Runs *own, const Offsets *offsets);
void halos_forget(Halos *known);

#endif
