// The evaluator walks a form once for all PEs. Each function leaves its result on the stack.
#ifndef PAGELANE_TOOLS_TUPLE_PES_EVALUATE_H
#define PAGELANE_TOOLS_TUPLE_PES_EVALUATE_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

typedef struct Frame {
  Value *slots;
  Value code; // that the nodes belong to
} Frame;

// evaluate.c
Value evaluate_compound(const Node *node, const Frame *frame);
Value value_of_unbound(const Node *node);

// formula.c. Gives false, and has done nothing, unless `node` is plain arithmetic. If the result is
// a plane of the same type as `otherwise`, it has that one's data on the inactive PEs.
bool evaluate_formula(const Node *node, const Frame *frame, Value otherwise, Value *result);

// calls.c. The arguments are on the stack.
Value call(Value function, const Value *arguments, int count);
Value make_closure(const Node *lambda, const Frame *frame);
// One PE at a time. A function that `is_pure` is called once if all have the same arguments.
Value call_front(Value function, const Value *arguments, int count, bool is_pure);
void calls_reset(void);

// exits.c
Value evaluate_block(const Node *node, const Frame *frame);
Value evaluate_return(const Node *node, const Frame *frame);
Value evaluate_tagbody(const Node *node, const Frame *frame);
Value evaluate_go(const Node *node, const Frame *frame);
void exits_reset(void);

// globals.c
extern Value *global_cells;
// So many cells then exist.
void reserve_cells(long count);
Value evaluate_bind(const Node *node, const Frame *frame);
void globals_reset(void);

static inline Datum constant_of(const Node *node) {
  return (Datum){(Tag)node->numbers[0], node->numbers[1]};
}

static inline bool is_leaf(const Node *node) { return node->op <= OP_LAST_LEAF; }

// Does not push it.
static inline Value value_of_leaf(const Node *node, const Frame *frame) {
  if (node->op == OP_LOCAL)
    return frame->slots[node->numbers[0]];
  if (node->op == OP_CONSTANT)
    return same(constant_of(node));
  Value value = node->op == OP_ACTIVE ? machine.active : global_cells[node->numbers[0]];
  return value.tag == TAG_UNBOUND ? value_of_unbound(node) : value;
}

// On return, the PEs that have jumped out of `node` are inactive.
static inline Value evaluate(const Node *node, const Frame *frame) {
  if (is_none(machine.active))
    return *push(NIL);
  return is_leaf(node) ? *push(value_of_leaf(node, frame)) : evaluate_compound(node, frame);
}

static inline void heed_interrupt(void) {
  if (pes_are_interrupted)
    fail(FAILURE_INTERRUPT, NIL, 0);
}

#pragma GCC visibility pop

#endif
