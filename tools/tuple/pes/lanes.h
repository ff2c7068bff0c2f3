// Masks, and the forms of values.
#ifndef PAGELANE_TOOLS_TUPLE_PES_LANES_H
#define PAGELANE_TOOLS_TUPLE_PES_LANES_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

bool lanes_start(void);
Value pe_numbers(void);

// As a MIXED plane.
Value spread(Value value);
// For the PEs on which `value` has the type `tag`, which is a number's or a character's.
Value view_as(Value value, Tag tag);
Value choose(Value mask, Value yes, Value no);

// The tags that active PEs have, a bit for each.
unsigned tags_in(Value value);
// These give NIL or T on each PE, and may have a plane even if all are NIL.
Value has_tags(Value value, unsigned tags);
Value truth_of(Value value);
Value are_eql(Value left, Value right);

typedef struct Split {
  Value yes, no;
} Split;
// Two masks, of the PEs of `mask` on which `value` is true and of the others.
Split split(Value mask, Value value);
Value either(Value left, Value right);
long first_of(Value mask);

#pragma GCC visibility pop

#endif
