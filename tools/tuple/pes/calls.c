// Calls of closures, of primitives and of the front end's functions.
#include "tools/tuple/pes/evaluate.h"

#include "tools/tuple/pes/branches.h"
#include "tools/tuple/pes/objects.h"
#include "tools/tuple/pes/primitives.h"

enum { MOST_DEPTH = 20000 };

static int depth;
static uintptr_t c_stack_floor;

void calls_reset(void) {
  depth = 0;
  c_stack_floor = (uintptr_t)__builtin_frame_address(0) - PES_STACK_BYTES;
}

Value make_closure(const Node *lambda, const Frame *frame) {
  int captured = lambda->count - LAMBDA_CAPTURED;
  Value closure = make_object(OBJECT_CLOSURE, CLOSURE_CAPTURED + captured, 0);
  Object *object = object_of(closure);
  object->lambda = lambda;
  object->values[FUNCTION_NAME] = same(constant_of(lambda->children + LAMBDA_NAME));
  object->values[CLOSURE_CODE] = frame->code;
  assign(&object->values[CLOSURE_MAKERS], captured ? machine.active : TRUE);
  for (int i = 0; i < captured; i++)
    assign(&object->values[CLOSURE_CAPTURED + i],
           evaluate(lambda->children + LAMBDA_CAPTURED + i, frame));
  return closure;
}

static void check_call(Value closure, int count) {
  const Object *object = object_of(closure);
  const int64_t *numbers = object->lambda->numbers;
  if (count < numbers[LAMBDA_REQUIRED] ||
      (count > numbers[LAMBDA_REQUIRED] + numbers[LAMBDA_OPTIONAL] && !numbers[LAMBDA_REST]))
    fail(FAILURE_ARGUMENTS, closure, count);
  Value strangers = split(machine.active, object->values[CLOSURE_MAKERS]).no;
  if (!is_none(strangers))
    fail_at(first_of(strangers), FAILURE_STRANGER, closure, 0);
  if (depth == MOST_DEPTH || (uintptr_t)__builtin_frame_address(0) < c_stack_floor)
    fail(FAILURE_DEPTH, closure, depth);
  heed_interrupt();
}

// A frame's slots hold what the closure has captured, then its parameters, then its variables.
static Value call_closure(Value closure, const Value *arguments, int count) {
  check_call(closure, count);
  const Object *object = object_of(closure);
  const int64_t *numbers = object->lambda->numbers;
  int named = (int)(numbers[LAMBDA_REQUIRED] + numbers[LAMBDA_OPTIONAL]);
  Value rest = count > named ? make_list(arguments + named, count - named, NIL) : NIL;
  Frame frame = {machine.top, object->values[CLOSURE_CODE]};
  for (int i = CLOSURE_CAPTURED; i < object->value_count; i++)
    push(object->values[i]);
  for (int i = 0; i < named; i++)
    push(i < count ? arguments[i] : (Value){.tag = TAG_UNBOUND});
  if (numbers[LAMBDA_REST])
    push(rest);
  while (machine.top < frame.slots + numbers[LAMBDA_SLOTS])
    push(NIL);
  depth++;
  Value result = evaluate(object->lambda->children + LAMBDA_BODY, &frame);
  depth--;
  return result;
}

static Value call_primitive(Value function, const Value *arguments, int count) {
  const Object *object = object_of(function);
  const Primitive *primitive = object->primitive;
  if (count < primitive->least || count > primitive->most)
    fail(FAILURE_ARGUMENTS, function, count);
  return primitive->run(&(Call){primitive, object->values[PRIMITIVE_FALLBACK], arguments, count});
}

static Datum call_front_at(Value function, long pe, const Value *arguments, int count) {
  Datum data[MOST_ARGUMENTS];
  for (int i = 0; i < count; i++)
    data[i] = datum_at(arguments[i], pe);
  heed_interrupt();
  return machine.front->call(datum_at(function, pe), pe, data, count);
}

Value call_front(Value function, const Value *arguments, int count, bool is_pure) {
  for (int i = 0; i < count; i++)
    is_pure &= !arguments[i].varies;
  long first = first_of(machine.active);
  Value results = is_pure ? NIL : spread(NIL);
  const uint8_t *active = bytes_of(machine.active);
  machine.front->set_traps(true);
  if (is_pure)
    results = *push(same(call_front_at(function, first, arguments, count)));
  for (long pe = first; !is_pure && pe < machine.count; pe++)
    if (active[pe]) {
      Datum result = call_front_at(function, pe, arguments, count);
      results.plane->tags[pe] = result.tag;
      results.plane->words[pe] = result.word;
    }
  machine.front->set_traps(false);
  return results;
}

// Only one function can run at a time, so those that PEs have take turns.
static Value call_each(Value function, const Value *arguments, int count) {
  Branches branches = branches_open();
  for (Split parts = {.no = branches.remaining}; !is_none(parts.no);) {
    Value one = same(datum_at(function, first_of(parts.no)));
    parts = split(parts.no, are_eql(function, one));
    branch_enter(&branches, parts.yes);
    branch_leave(&branches, call(one, arguments, count));
  }
  return branches_close(&branches);
}

Value call(Value function, const Value *arguments, int count) {
  if (machine.allowance < 0)
    collect(false);
  if (function.varies)
    return call_each(function, arguments, count);
  switch (function.tag) {
  case TAG_FUNCTION:
    return (object_of(function)->kind == OBJECT_CLOSURE ? call_closure : call_primitive)(
        function, arguments, count);
  case TAG_SYMBOL:
    return call(
        *push(same(machine.front->function_of(datum_at(function, 0), first_of(machine.active)))),
        arguments, count);
  case TAG_FRONT:
    return call_front(function, arguments, count, false);
  default:
    fail(FAILURE_FUNCTION, function, 0);
  }
}
