// Addresses taken apart, to tell which accesses lie side by side and what differs between lanes.
#ifndef PAGELANE_PASSES_VECTORIZE_ADDRESSES_H
#define PAGELANE_PASSES_VECTORIZE_ADDRESSES_H

#include "passes/vectorize/body.h"

enum { MAX_TERMS = 3 };

typedef struct Term {
  Value index; // as wide as a pointer
  int64_t scale;
} Term;

// base + offset + the sum of index * scale, in bytes.
typedef struct Address {
  Value base;
  int64_t offset;
  int count;
  Term terms[MAX_TERMS];
} Address;

// An inner loop may be emitted by itself, and then knows only what it uses directly from before it.
bool can_take_apart(const Body *body, Value value, Value user);
Address address_of(const Body *body, Value access);
// Whether `other` accesses an element of the same size as `access`, fewer than `reach` elements
// away; if so, how many elements further on.
bool is_neighbour(const Body *body, Value access, Value other, int reach, int *distance);
// If two pointers name one element of a private variable, a pointer that is right whenever either
// is in bounds; else NULL.
Value shared_element(const Body *body, Builder *b, Value first, Value second);

#endif
