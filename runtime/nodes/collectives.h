// What all nodes do together, in O(log nodes) rounds of messages. With one node these do nothing.
// They leave the transfers of link.h running.
#ifndef PAGELANE_RUNTIME_NODES_COLLECTIVES_H
#define PAGELANE_RUNTIME_NODES_COLLECTIVES_H

#include "runtime/nodes/parcel.h"

void nodes_broadcast(int root, void *data, size_t bytes) LONG_NAME(nodes_broadcast);

// Gives every node the root's parcel, whose size only the root knows. The others pass an empty one.
Parcel nodes_publish(int root, Parcel parcel) LONG_NAME(nodes_publish);

// `merge` is associative and takes both parcels; `low` is that of consecutive nodes just below
// those of `high`.
typedef Parcel ParcelMerge(Parcel low, Parcel high, void *context);

// Gives every node the merge of all nodes' parcels, whose sizes may differ.
Parcel nodes_combine(Parcel mine, ParcelMerge *merge, void *context) LONG_NAME(nodes_combine);

// The same for node 0 alone. The others get an empty parcel.
Parcel nodes_collect(Parcel mine, ParcelMerge *merge, void *context) LONG_NAME(nodes_collect);

// parcels[n] goes to node n, and is replaced by what node n had for this one. A pair with nothing
// to say costs no message of its own.
void nodes_deal(Parcel *parcels) LONG_NAME(nodes_deal);

#endif
