// The start of the machine, and runs on it.
#include "tools/tuple/pes/evaluate.h"

#include "tools/tuple/pes/heap.h"
#include "tools/tuple/pes/lanes.h"
#include "tools/tuple/pes/objects.h"

volatile sig_atomic_t pes_are_interrupted;

// The foot of the stack holds the results of the last run.
static Value *results;

void fail_at(long pe, Failure failure, Value culprit, long detail) {
  machine.front->fail(failure, pe, datum_at(culprit, pe), detail);
  __builtin_unreachable();
}

void fail(Failure failure, Value culprit, long detail) {
  fail_at(first_of(machine.active), failure, culprit, detail);
}

bool pes_start(const Front *front, long count, long cells) {
  machine = (Machine){.front = front, .count = count};
  if (!values_start() || !lanes_start())
    return false;
  heap_start(cells);
  results = push(NIL);
  return true;
}

static bool names_cell(const Node *node) {
  Op op = node->op;
  return op == OP_GLOBAL || op == OP_FUNCTION || op == OP_SET_GLOBAL || op == OP_DEFINE ||
         op == OP_BIND;
}

Datum pes_make_function(Node *nodes, long count) {
  for (const Node *node = nodes; node < nodes + count; node++)
    reserve_cells(names_cell(node) ? node->numbers[0] + 1 : 0);
  Frame frame = {.code = make_object(OBJECT_CODE, 0, 0)};
  object_of(frame.code)->nodes = nodes;
  object_of(frame.code)->node_count = count;
  pes_note_allocation(count * (long)sizeof *nodes);
  Datum function = datum_at(make_closure(nodes, &frame), 0);
  pop_to(results + 1);
  return function;
}

Datum pes_function_name(Datum function) {
  return datum_at(object_of(same(function))->values[FUNCTION_NAME], 0);
}

void pes_reset(void) {
  globals_reset();
  exits_reset();
  assign(&machine.active, TRUE);
  pop_to(results + 1);
  trim_planes();
  pes_are_interrupted = false;
}

void pes_run(Datum function, const Datum *arguments, int count) {
  calls_reset();
  assign(results, NIL);
  const Value *values = push(same(function));
  for (int i = 0; i < count; i++)
    push(same(arguments[i]));
  assign(results, call(values[0], values + 1, count));
}

Datum pes_result(long pe) { return datum_at(*results, pe); }
