// Evaluates nested arithmetic on floats in one sweep. Its operands are variables, constants and
// their neighbours' values, which have no effects. So wherever anything is out of the ordinary, the
// formula is dropped and the form is evaluated one call at a time.
#include "tools/tuple/pes/evaluate.h"

#include "tools/tuple/pes/exchange.h"
#include "tools/tuple/pes/lanes.h"
#include "tools/tuple/pes/objects.h"
#include "tools/tuple/pes/primitives.h"
#include "tools/tuple/pes/steps.h"

typedef struct Formula {
  const Frame *frame;
  Tag type; // of all its planes, once it has one
  int nodes, count, saved;
  bool is_loaded;
  Step steps[MOST_STEPS];
} Formula;

typedef struct Operand {
  enum { UNFIT, SAME, LANES, COMPUTED } kind;
  Tag tag;
  union {
    int64_t word;
    const void *lanes;
  };
} Operand;

static const Operand unfit = {.kind = UNFIT};

static Operand same_operand(Value value) { return (Operand){SAME, value.tag, .word = value.word}; }
static Value value_of(Operand operand) { return same((Datum){operand.tag, operand.word}); }

static Operand operand_of_call(Formula *formula, const Node *node);

static Value callee_of(const Node *node) {
  return node->op == OP_CALL && node->children->op == OP_FUNCTION
             ? global_cells[node->children->numbers[0]]
             : NIL;
}

static Action action_of(const Primitive *primitive) {
  if (!primitive || (primitive->run != run_fold && primitive->run != run_inverse))
    return DO_LOAD;
  const Operation *operation = primitive->operation;
  return operation == &ADD        ? DO_ADD
         : operation == &MULTIPLY ? DO_MULTIPLY
         : operation == &SUBTRACT ? DO_SUBTRACT
         : operation == &DIVIDE   ? DO_DIVIDE
                                  : DO_LOAD;
}

static Operand operand_from(Formula *formula, Value value, int64_t offset) {
  if (!value.varies)
    return same_operand(value);
  if ((value.tag != TAG_SINGLE && value.tag != TAG_DOUBLE) ||
      (formula->type && formula->type != value.tag))
    return unfit;
  formula->type = value.tag;
  return (Operand){LANES, .lanes = offset ? rotated_floats(value, offset) : value.plane->words};
}

static inline Operand operand_of(Formula *formula, const Node *node) {
  return is_leaf(node) ? operand_from(formula, value_of_leaf(node, formula->frame), 0)
                       : operand_of_call(formula, node);
}

static Operand neighbour_of(Formula *formula, const Node *arguments) {
  if (!is_leaf(arguments + READ_VALUE) || !is_leaf(arguments + READ_HOLDERS) ||
      value_of_leaf(arguments + READ_HOLDERS, formula->frame).tag != TAG_T)
    return unfit;
  Value value = value_of_leaf(arguments + READ_VALUE, formula->frame);
  Operand offset = operand_of(formula, arguments + READ_WHERE);
  return offset.kind == SAME && offset.tag == TAG_FIXNUM ? operand_from(formula, value, offset.word)
                                                         : unfit;
}

static bool add_step(Formula *formula, Action action, Operand operand) {
  Step *step = &formula->steps[formula->count++];
  if (operand.kind != SAME) {
    *step = (Step){(int)action + (operand.kind == LANES ? FROM_LANES : FROM_STACK),
                   .lanes = operand.lanes};
    return true;
  }
  if (operand.tag < TAG_FIXNUM || operand.tag > formula->type)
    return false;
  *step =
      (Step){(int)action + FROM_SAME, .same = convert(value_of(operand), formula->type, NULL).word};
  return true;
}

static Operand load(Formula *formula, Operand lanes) {
  if (formula->is_loaded && ++formula->saved > MOST_SAVED)
    return unfit;
  if (formula->is_loaded)
    add_step(formula, DO_LOAD, (Operand){.kind = COMPUTED});
  formula->is_loaded = add_step(formula, DO_LOAD, lanes);
  return (Operand){.kind = COMPUTED};
}

static Action reversed(Action action) {
  return action == DO_SUBTRACT ? DO_SUBTRACT_FROM : action == DO_DIVIDE ? DO_DIVIDE_INTO : action;
}

// Of two computed operands, the right one is in the accumulator and the left one on the stack.
static Operand apply(Formula *formula, Action action, Operand left, Operand right) {
  enum { MOST_ADDED = 3 };
  bool is_reversed = right.kind == COMPUTED || left.kind == SAME;
  Operand held = is_reversed ? right : left, other = is_reversed ? left : right;
  if (formula->count + MOST_ADDED > MOST_STEPS ||
      (held.kind == LANES && load(formula, held).kind == UNFIT))
    return unfit;
  formula->saved -= other.kind == COMPUTED;
  return add_step(formula, is_reversed ? reversed(action) : action, other)
             ? (Operand){.kind = COMPUTED}
             : unfit;
}

static Operand result_of(Formula *formula, const Node *node, Value function, Action action) {
  Operand total = operand_of(formula, node->children + 1);
  if (node->count == 2)
    return action == DO_SUBTRACT && total.kind == SAME
               ? operand_from(formula, call(function, push(value_of(total)), 1), 0)
           : action == DO_SUBTRACT && total.kind != UNFIT
               ? apply(formula, DO_MULTIPLY, total, same_operand(same_fixnum(-1)))
               : unfit;
  for (int i = 2; i < node->count && total.kind != UNFIT; i++) {
    Operand next = operand_of(formula, node->children + i);
    if (total.kind == SAME && next.kind == SAME) {
      const Value *pair = push(value_of(total));
      push(value_of(next));
      total = same_operand(*push(call(function, pair, 2)));
    } else {
      total = next.kind == UNFIT ? unfit : apply(formula, action, total, next);
    }
  }
  return total;
}

static Operand operand_of_call(Formula *formula, const Node *node) {
  Value function = callee_of(node);
  const Primitive *primitive = primitive_of(function);
  if (!primitive || node->count < 2 || ++formula->nodes > MOST_STEPS)
    return unfit;
  if (primitive->run == run_rotate)
    return neighbour_of(formula, node->children + 1);
  return action_of(primitive) ? result_of(formula, node, function, action_of(primitive)) : unfit;
}

// Not inlined, so that its steps take no room in the frames of deep recursions.
__attribute__((noinline)) static bool try_formula(const Node *node, const Frame *frame,
                                                  Value otherwise, Value *result) {
  const Value *mark = machine.top;
  Formula formula;
  formula.frame = frame, formula.type = TAG_NIL;
  formula.nodes = formula.count = formula.saved = formula.is_loaded = 0;
  Operand operand = operand_of(&formula, node);
  *result = operand.kind == COMPUTED ? fresh(formula.type) : value_of(operand);
  if (operand.kind == SAME ||
      (operand.kind == COMPUTED && run_steps(formula.steps, formula.count, *result, otherwise)))
    return true;
  pop_to(mark);
  return false;
}

bool evaluate_formula(const Node *node, const Frame *frame, Value otherwise, Value *result) {
  return action_of(primitive_of(callee_of(node))) && try_formula(node, frame, otherwise, result);
}
