// The functions that the PEs have built in. The rest are in lisp/library.lisp.
#ifndef PAGELANE_TOOLS_TUPLE_PES_PRIMITIVES_H
#define PAGELANE_TOOLS_TUPLE_PES_PRIMITIVES_H

#include "tools/tuple/pes/numbers.h"

#pragma GCC visibility push(hidden)

typedef struct Call {
  const struct Primitive *primitive;
  Value fallback;
  const Value *arguments;
  int count;
} Call;

typedef struct Primitive {
  const char *name;
  int least, most; // arguments
  Value (*run)(const Call *call);
  const Operation *operation;
  int64_t datum; // an identity, a set of tags, or whatever else `run` needs
  Combiner combiner;
} Primitive;

// Leaves the call to the front end, which also finds what is wrong with it.
Value fall_back(const Call *call);
// Has `parallel` take the PEs whose first argument has one of `tags`, and falls back on the others.
Value by_tags(const Call *call, unsigned tags, Value (*parallel)(const Call *call));
// Gives `value` as a fixnum, and fails unless that is from 0 to below `limit`.
Value as_index(Value value, Value limit);

// arithmetic.c
enum {
  SWAPPED = 1
}; // the datum of a comparison whose kernel takes its operands the other way round
Value run_fold(const Call *call);
Value run_inverse(const Call *call);
Value run_binary(const Call *call);
Value run_logarithm(const Call *call);
Value run_comparison(const Call *call);
Value run_extreme(const Call *call);
Value run_to_float(const Call *call);

// data.c
Value make_list(const Value *elements, int count, Value tail);
Value run_list(const Call *call);
Value run_read_field(const Call *call);
Value run_write_field(const Call *call);
Value run_make_vector(const Call *call);
Value run_length(const Call *call);
Value run_read_element(const Call *call);
Value run_write_element(const Call *call);
Value run_char_code(const Call *call);
Value run_code_char(const Call *call);

// collective.c
enum { READ_VALUE, READ_HOLDERS, READ_WHERE }; // the arguments of a fetch or a rotation
Value run_some(const Call *call);
Value run_some_number(const Call *call);
Value run_some_value(const Call *call);
Value run_reduce(const Call *call);
Value run_fetch(const Call *call);
Value run_rotate(const Call *call);

#pragma GCC visibility pop

#endif
