// The primitives in which PEs see each other: reductions, and reading another's value.
#include "tools/tuple/pes/primitives.h"

#include "tools/tuple/pes/branches.h"
#include "tools/tuple/pes/evaluate.h"
#include "tools/tuple/pes/exchange.h"
#include "tools/tuple/pes/objects.h"

static Value having(const Call *call) { return split(machine.active, call->arguments[0]).yes; }

Value run_some(const Call *call) { return same_truth(!is_none(having(call))); }

Value run_some_number(const Call *call) {
  Value mask = having(call);
  return is_none(mask) ? NIL : same_fixnum(first_of(mask));
}

Value run_some_value(const Call *call) {
  Value mask = having(call);
  return is_none(mask) ? NIL : same(datum_at(call->arguments[0], first_of(mask)));
}

static bool reduce_at_once(Value function, Value value, Value *result) {
  const Primitive *primitive = primitive_of(function);
  if (!primitive || !primitive->combiner)
    return false;
  unsigned tags = tags_in(value);
  for (Tag tag = TAG_FIXNUM; tag <= TAG_DOUBLE; tag++)
    if (tags == 1U << tag)
      return combine(primitive->combiner, view_as(value.varies ? value : spread(value), tag),
                     result);
  return false;
}

// Neighbours combine, then neighbouring pairs, and so on, so the function need not be commutative.
Value run_reduce(const Call *call_of_reduce) {
  Value function = call_of_reduce->arguments[0], total = call_of_reduce->arguments[1], result;
  if (reduce_at_once(function, total, &result))
    return result;
  Value *mark = machine.top;
  for (long distance = 1; !is_none(machine.active); distance *= 2) {
    Pairing pairing = pair_up(distance);
    if (is_none(pairing.takers))
      return same(datum_at(total, first_of(machine.active)));
    Branches branches = branches_open();
    if (branch_enter(&branches, split(branches.remaining, pairing.takers).no))
      branch_leave(&branches, total);
    branch_enter(&branches, pairing.takers);
    Value fetched = fetch(total, pairing.sources), *pair = push(total);
    push(fetched);
    branch_leave(&branches, call(function, pair, 2));
    total = settle(mark, branches_close(&branches));
  }
  return NIL;
}

static Value fetch_held(const Value *arguments, Value source) {
  Value lacking = split(machine.active, fetch(arguments[READ_HOLDERS], source)).no;
  if (!is_none(lacking))
    fail_at(first_of(lacking), FAILURE_INACTIVE, source, 0);
  return fetch(arguments[READ_VALUE], source);
}

Value run_fetch(const Call *call) {
  return fetch_held(call->arguments,
                    as_index(call->arguments[READ_WHERE], same_fixnum(machine.count)));
}

// Where all PEs have the same offset, the data move as a whole.
Value run_rotate(const Call *call) {
  const Value *arguments = call->arguments;
  Value offset = arguments[READ_WHERE];
  if (!offset.varies && offset.tag == TAG_FIXNUM &&
      is_none(split(machine.active, rotate(arguments[READ_HOLDERS], offset.word)).no))
    return rotate(arguments[READ_VALUE], offset.word);
  Value wrong = split(machine.active, has_tags(offset, TAG_BIT(FIXNUM))).no;
  if (!is_none(wrong))
    fail_at(first_of(wrong), FAILURE_INDEX, offset, machine.count);
  return fetch_held(arguments, around_ring(view_as(offset, TAG_FIXNUM)));
}
