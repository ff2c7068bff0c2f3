// The primitives on conses, vectors and characters.
#include "tools/tuple/pes/primitives.h"

#include "tools/tuple/pes/heap.h"
#include "tools/tuple/pes/lanes.h"
#include "tools/tuple/pes/vectors.h"

Value make_list(const Value *elements, int count, Value tail) {
  for (Value *mark = machine.top; count--;)
    tail = settle(mark, make_conses(elements[count], tail));
  return tail;
}

// With a datum of 1, the last argument is the tail.
Value run_list(const Call *call) {
  int count = call->count - (int)call->primitive->datum;
  return make_list(call->arguments, count, count < call->count ? call->arguments[count] : NIL);
}

static Value read_own_field(const Call *call) {
  return read_field(call->arguments[0], (Field)call->primitive->datum);
}

Value run_read_field(const Call *call) {
  return by_tags(call, TAG_BIT(CONS) | TAG_BIT(NIL), read_own_field);
}

static Value write_own_field(const Call *call) {
  write_field(call->arguments[0], (Field)call->primitive->datum, call->arguments[1]);
  return call->arguments[0];
}

Value run_write_field(const Call *call) { return by_tags(call, TAG_BIT(CONS), write_own_field); }

Value run_make_vector(const Call *call) {
  return make_vectors(as_index(call->arguments[0], same_fixnum(LONGEST_VECTOR)),
                      call->arguments[1]);
}

static Value own_length(const Call *call) { return lengths_of(call->arguments[0]); }

Value run_length(const Call *call) { return by_tags(call, TAG_BIT(VECTOR), own_length); }

static Value index_into(Value vector, Value index) { return as_index(index, lengths_of(vector)); }

static Value read_own_element(const Call *call) {
  const Value *arguments = call->arguments;
  return call->count == 2 ? read_element(arguments[0], index_into(arguments[0], arguments[1]))
                          : fall_back(call);
}

Value run_read_element(const Call *call) {
  return by_tags(call, TAG_BIT(VECTOR), read_own_element);
}

static Value write_own_element(const Call *call) {
  const Value *arguments = call->arguments;
  if (call->count != 3)
    return fall_back(call);
  write_element(arguments[0], index_into(arguments[0], arguments[1]), arguments[2]);
  return arguments[2];
}

Value run_write_element(const Call *call) {
  return by_tags(call, TAG_BIT(VECTOR), write_own_element);
}

static Value own_code(const Call *call) { return retagged(call->arguments[0], TAG_FIXNUM); }

Value run_char_code(const Call *call) { return by_tags(call, TAG_BIT(CHARACTER), own_code); }

Value run_code_char(const Call *call) {
  Value code = as_index(call->arguments[0], same_fixnum(CHARACTER_LIMIT));
  return retagged(code, TAG_CHARACTER);
}
