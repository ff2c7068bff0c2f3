// Moves data between PEs.
#ifndef PAGELANE_TOOLS_TUPLE_PES_EXCHANGE_H
#define PAGELANE_TOOLS_TUPLE_PES_EXCHANGE_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

// Gives each active PE the datum of the PE whose number it has in `source`.
Value fetch(Value value, Value source);
// Gives each PE the datum of the one `offset` further on, around a ring.
Value rotate(Value value, int64_t offset);

// The same as an array, for a plane of floats. A short way is not copied.
const void *rotated_floats(Value value, int64_t offset);
// The number of the PE that is `offset` further on.
Value around_ring(Value offset);

// A round of a tree over the active PEs. In their order, every (2 * distance)th takes from the one
// `distance` further on.
typedef struct Pairing {
  Value takers, sources;
} Pairing;
Pairing pair_up(long distance);

#pragma GCC visibility pop

#endif
