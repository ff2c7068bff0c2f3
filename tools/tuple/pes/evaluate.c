#include "tools/tuple/pes/evaluate.h"

#include "tools/tuple/pes/branches.h"

enum { TEST, THEN, ELSE };

// For an assignment to the local or global variable that `node` names.
static Value *place_of(const Node *node, const Frame *frame) {
  return node->op == OP_SET_LOCAL ? frame->slots + node->numbers[0]
                                  : &global_cells[node->numbers[0]];
}

// Where all PEs that have a variable assign it, the others need not keep anything. So the counter
// of a loop stays one number.
static bool assigns_all(const Node *node, const Frame *frame) {
  return !machine.active.varies ||
         (node->op == OP_SET_LOCAL && is_identical(machine.active, frame->slots[node->numbers[1]]));
}

static Value evaluate_assignment(const Node *node, const Frame *frame) {
  const Node *source = node->children + node->count - 1;
  Value value, old = *place_of(node, frame);
  bool is_merged =
      old.varies && !assigns_all(node, frame) && evaluate_formula(source, frame, old, &value);
  if (is_merged)
    is_merged = value.varies && value.tag == old.tag;
  else
    value = evaluate(source, frame);
  Value *place = place_of(node, frame);
  if (!is_none(machine.active))
    assign(place,
           is_merged || assigns_all(node, frame) ? value : choose(machine.active, value, *place));
  return value;
}

// A variable of the front end stands in for one that the PEs lack.
Value value_of_unbound(const Node *node) {
  if (node->op == OP_FUNCTION)
    fail(FAILURE_UNDEFINED, same(constant_of(node->children)), 0);
  return same(machine.front->value_of(constant_of(node->children), first_of(machine.active)));
}

static Value evaluate_let(const Node *node, const Frame *frame) {
  Value *slot = frame->slots + node->numbers[0], *mark = machine.top;
  assign(slot, evaluate(node->children, frame));
  pop_to(mark);
  Value value = evaluate(node->children + 1, frame);
  assign(slot, NIL);
  return value;
}

static Value evaluate_progn(const Node *node, const Frame *frame) {
  Value *mark = machine.top, value = NIL;
  for (int i = 0; i < node->count; i++) {
    pop_to(mark);
    value = evaluate(node->children + i, frame);
  }
  return value;
}

static Value evaluate_branch(const Node *node, int arm, const Frame *frame) {
  Value value = evaluate(node->children + arm, frame);
  return node->op == OP_EXIF || node->numbers[0] ? value : NIL;
}

// The PEs that fail the test of an `exif` give NIL if any has passed it.
static Value evaluate_if(const Node *node, const Frame *frame) {
  Value test = evaluate(node->children + TEST, frame);
  Split parts = split(machine.active, test);
  if (is_none(parts.yes) || is_none(parts.no))
    return evaluate(node->children + (is_none(parts.yes) ? ELSE : THEN), frame);
  Branches branches = branches_open();
  branch_enter(&branches, parts.yes);
  branch_leave(&branches, evaluate_branch(node, THEN, frame));
  branch_enter(&branches, parts.no);
  branch_leave(&branches, node->op == OP_EXIF ? NIL : evaluate_branch(node, ELSE, frame));
  return branches_close(&branches);
}

static Value evaluate_call(const Node *node, const Frame *frame) {
  Value result;
  if (evaluate_formula(node, frame, NIL, &result))
    return result;
  const Value *values = machine.top;
  for (int i = 0; i < node->count; i++)
    evaluate(node->children + i, frame);
  return is_none(machine.active) ? NIL : call(values[0], values + 1, node->count - 1);
}

static Value value_of_compound(const Node *node, const Frame *frame) {
  switch (node->op) {
  case OP_CALL:
    return evaluate_call(node, frame);
  case OP_SET_GLOBAL:
    if (place_of(node, frame)->tag == TAG_UNBOUND)
      fail(FAILURE_UNASSIGNABLE, same(constant_of(node->children)), 0);
    return evaluate_assignment(node, frame);
  case OP_SET_LOCAL:
  case OP_DEFINE:
    return evaluate_assignment(node, frame);
  case OP_LET:
    return evaluate_let(node, frame);
  case OP_BIND:
    return evaluate_bind(node, frame);
  case OP_PROGN:
    return evaluate_progn(node, frame);
  case OP_BLOCK:
    return evaluate_block(node, frame);
  case OP_RETURN:
    return evaluate_return(node, frame);
  case OP_TAGBODY:
    return evaluate_tagbody(node, frame);
  case OP_GO:
    return evaluate_go(node, frame);
  case OP_LAMBDA:
    return make_closure(node, frame);
  default:
    return evaluate_if(node, frame);
  }
}

Value evaluate_compound(const Node *node, const Frame *frame) {
  Value *mark = machine.top;
  return settle(mark, value_of_compound(node, frame));
}
