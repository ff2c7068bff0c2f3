// The cells of global variables and functions, which the front end numbers, and dynamic bindings.
#include "tools/tuple/pes/evaluate.h"

#include "tools/tuple/pes/lanes.h"
#include "tools/tuple/pes/objects.h"

#include "support/vec.h"

typedef struct Binding {
  long cell;
  const Value *outer; // on the stack
} Binding;

static Arena arena;
static VEC(Value) cells;
static VEC(Binding) bindings;

Value *global_cells;

void reserve_cells(long count) {
  while (cells.count < count)
    VEC_PUSH(&arena, &cells, (Value){.tag = TAG_UNBOUND});
  global_cells = cells.items;
}

void visit_globals(Visitor *visit) {
  VEC_EACH (cell, &cells)
    visit(*cell);
}

static void unbind(void) {
  Binding binding = VEC_POP(&bindings);
  assign(&global_cells[binding.cell], *binding.outer);
}

Value evaluate_bind(const Node *node, const Frame *frame) {
  Value value = evaluate(node->children, frame), *cell = &global_cells[node->numbers[0]];
  VEC_PUSH(&arena, &bindings, ((Binding){node->numbers[0], push(*cell)}));
  assign(cell, cell->tag == TAG_UNBOUND ? value : choose(machine.active, value, *cell));
  Value result = evaluate(node->children + 1, frame);
  unbind();
  return result;
}

void globals_reset(void) {
  while (bindings.count)
    unbind();
}
