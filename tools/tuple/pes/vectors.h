// PE vectors. Each function acts on the active PEs, whose operands have the right types.
#ifndef PAGELANE_TOOLS_TUPLE_PES_VECTORS_H
#define PAGELANE_TOOLS_TUPLE_PES_VECTORS_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

enum { LONGEST_VECTOR = 1 << 30 };

Value make_vectors(Value length, Value element);
Value lengths_of(Value vector);
// The index is within the vector.
Value read_element(Value vector, Value index);
void write_element(Value vector, Value index, Value value);

#pragma GCC visibility pop

#endif
