// A value is one datum for each PE. What is known of all of them is kept once, so that most
// operations need not look at tags:
//
//   no plane              all PEs have the same datum
//   FIXNUM, DOUBLE,       all have that type, and the plane's words are their data
//     CHARACTER
//   SINGLE                likewise, packed as floats
//   TRUTH                 all are NIL or T, as the plane's tags say
//   MIXED                 each has its own tag and word
//
// A plane never changes once it is filled. A PE that was inactive then may have anything in it, but
// never a reference that is not valid. A *mask* is a value that is NIL or T, and has no plane if it
// is NIL on all PEs.
//
// Every value that C code holds is on the stack, where collections and unwinding find it. Functions
// leave what they make there, and callers cut the stack back with `settle`.
#ifndef PAGELANE_TOOLS_TUPLE_PES_VALUE_H
#define PAGELANE_TOOLS_TUPLE_PES_VALUE_H

#include "tools/tuple/pes/pes.h"

#include <stddef.h>

#pragma GCC visibility push(hidden)

typedef struct Plane {
  long references;
  struct Plane *next_free;
  uint8_t *tags;
  int64_t *words;
} Plane;

// Small enough to be passed in registers.
typedef struct Value {
  union {
    int64_t word;
    Plane *plane;
  };
  Tag tag;
  int varies; // it has a plane
} Value;

typedef struct Machine {
  const Front *front;
  long count; // of PEs
  Value active;
  const uint8_t *all_ones;
  Value *stack, *top, *limit;
  Plane *free_planes;
  long bytes, most_bytes; // of planes, cells and objects
  long allowance;         // the bytes that may be allocated before the next collection
} Machine;
extern Machine machine;

#define NIL ((Value){.tag = TAG_NIL})
#define TRUE ((Value){.tag = TAG_T})
#define TAG_BIT(name) (1U << TAG_##name)

static inline Value same(Datum datum) { return (Value){.word = datum.word, .tag = datum.tag}; }
static inline Value same_fixnum(int64_t number) { return same((Datum){TAG_FIXNUM, number}); }
static inline Value of_plane(Plane *plane, Tag tag) { return (Value){.plane = plane, tag, true}; }
static inline Value retagged(Value value, Tag tag) { return value.tag = tag, value; }
static inline Value same_truth(bool holds) { return holds ? TRUE : NIL; }
static inline bool is_none(Value mask) { return mask.tag == TAG_NIL; }
static inline bool is_identical(Value left, Value right) {
  return left.word == right.word && left.tag == right.tag && left.varies == right.varies;
}

// Blames the first active PE, or the given one.
_Noreturn void fail(Failure failure, Value culprit, long detail);
_Noreturn void fail_at(long pe, Failure failure, Value culprit, long detail);

static inline Value retain(Value value) {
  if (value.varies)
    value.plane->references++;
  return value;
}

static inline void release(Value value) {
  if (value.varies && !--value.plane->references) {
    value.plane->next_free = machine.free_planes;
    machine.free_planes = value.plane;
  }
}

// `place` owns what it holds.
static inline void assign(Value *place, Value value) {
  retain(value);
  release(*place);
  *place = value;
}

static inline Value *push(Value value) {
  if (machine.top == machine.limit)
    fail(FAILURE_DEPTH, NIL, 0);
  *machine.top = retain(value);
  return machine.top++;
}

static inline void pop_to(const Value *mark) {
  while (machine.top > mark)
    release(*--machine.top);
}

// Leaves `value` alone on the stack above `mark`.
static inline Value settle(Value *mark, Value value) {
  retain(value);
  pop_to(mark);
  push(value);
  release(value);
  return value;
}

static inline const uint8_t *bytes_of(Value mask) {
  return mask.varies ? mask.plane->tags : machine.all_ones;
}

// Before and after a plane's words, for copies of those at the other end.
static inline long margin_bytes(void) { return (machine.count + 63) & -64L; }

bool values_start(void);
// Pushes a value with a new plane, which must be filled before anything else is done.
Value fresh(Tag tag);
Datum datum_at(Value value, long pe);
// Counts memory against the limit, and fails beyond it. `bytes` may be negative.
void charge(long bytes);
// Gives unused planes back to the system.
void trim_planes(void);

#pragma GCC visibility pop

#endif
