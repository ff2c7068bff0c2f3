// Reads counted loops, and finds the inner loops whose runs together cover a known range.
//
// Runs from table[i] to table[i + 1] pass every position from table[0] to table[n], even if the
// table goes down in places: some run must step over each of them.
#include "passes/stream/plan.h"

static bool is_one(Formula formula) {
  int64_t value;
  return formula_is_number(formula, &value) && value == 1;
}

bool counted_read(Evolution *evolution, Builder *b, FlowLoop *loop, Counted *counted) {
  if (!loop_is_simplified(loop) || loop_exiting_block(loop) != loop_latch(loop) ||
      !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop_latch(loop))))
    return false;
  *counted = (Counted){.loop = loop, .repeats = evolution_exact_repeats(evolution, loop)};
  EACH_PHI (phi, loop_header(loop)) {
    Formula start, step;
    if (!counted->counter && LLVMTypeOf(phi) == b->size &&
        formula_recurrence(formula_of(evolution, phi), &start, &step) == loop && is_one(step))
      counted->counter = phi;
  }
  return counted->repeats && ir_is_kind(formula_type(counted->repeats), LLVMIntegerTypeKind) &&
         LLVMGetIntTypeWidth(formula_type(counted->repeats)) <= LLVMGetIntTypeWidth(b->size) &&
         formula_can_expand(evolution, counted->repeats,
                            LLVMGetBasicBlockTerminator(loop_preheader(loop)));
}

bool runs_in_each_iteration(const Plan *plan, Block block, FlowLoop *loop) {
  return evolution_dominates(plan->evolution, block, loop_latch(loop));
}

bool is_known_before(const Plan *plan, Formula formula) {
  FlowLoop *loop = plan->root.loop;
  return formula && formula_is_invariant(plan->evolution, formula, loop) &&
         formula_can_expand(plan->evolution, formula,
                            LLVMGetBasicBlockTerminator(loop_preheader(loop)));
}

// Whether at most one branch decides if the loop runs.
static bool find_guard(Plan *plan, Inner *inner) {
  Block block = loop_preheader(inner->counted.loop);
  while (!runs_in_each_iteration(plan, block, plan->root.loop)) {
    Blocks before = ir_predecessors(plan->context->arena, block);
    Value branch = before.count == 1 ? LLVMGetBasicBlockTerminator(before.items[0]) : NULL;
    if (!LLVMIsABranchInst(branch) || (LLVMIsConditional(branch) && inner->guard))
      return false;
    if (LLVMIsConditional(branch)) {
      inner->guard = LLVMGetCondition(branch);
      inner->enters = LLVMGetSuccessor(branch, 0) == block;
    }
    block = before.items[0];
  }
  return true;
}

// What `value` is an extension of that keeps its number.
static Value narrow(Value value, bool is_signed) {
  LLVMOpcode opcode = ir_opcode(value);
  bool keeps =
      opcode == LLVMZExt ? !is_signed || LLVMGetNNeg(value) : opcode == LLVMSExt && is_signed;
  return keeps ? narrow(LLVMGetOperand(value, 0), is_signed) : value;
}

// The guard as `low < high`.
static bool read_bounds(Inner *inner) {
  if (!LLVMIsAICmpInst(inner->guard))
    return false;
  LLVMIntPredicate is = LLVMGetICmpPredicate(inner->guard);
  bool is_less =
      inner->enters ? is == LLVMIntSLT || is == LLVMIntULT : is == LLVMIntSGE || is == LLVMIntUGE;
  bool is_greater =
      inner->enters ? is == LLVMIntSGT || is == LLVMIntUGT : is == LLVMIntSLE || is == LLVMIntULE;
  inner->is_signed = is >= LLVMIntSGT;
  inner->low = narrow(LLVMGetOperand(inner->guard, is_greater), inner->is_signed);
  inner->high = narrow(LLVMGetOperand(inner->guard, !is_greater), inner->is_signed);
  return (is_less || is_greater) && LLVMTypeOf(inner->low) == LLVMTypeOf(inner->high);
}

static bool counts_between_bounds(const Inner *inner) {
  FlowLoop *loop = inner->counted.loop;
  Value counter = inner->counted.counter, back = LLVMGetBasicBlockTerminator(loop_latch(loop));
  Value test = LLVMIsAICmpInst(LLVMGetCondition(back));
  if (!counter || !test ||
      narrow(ir_incoming(counter, loop_preheader(loop)), inner->is_signed) != inner->low)
    return false;
  bool bound_first = narrow(LLVMGetOperand(test, 0), inner->is_signed) == inner->high;
  Value next = LLVMGetOperand(test, bound_first);
  next = ir_opcode(next) == LLVMTrunc ? LLVMGetOperand(next, 0) : next;
  LLVMIntPredicate is = LLVMGetICmpPredicate(test);
  LLVMIntPredicate below = inner->is_signed ? (bound_first ? LLVMIntSGT : LLVMIntSLT)
                                            : (bound_first ? LLVMIntUGT : LLVMIntULT);
  return narrow(LLVMGetOperand(test, !bound_first), inner->is_signed) == inner->high &&
         next == ir_incoming(counter, loop_latch(loop)) &&
         (LLVMGetSuccessor(back, 0) == loop_header(loop) ? is == LLVMIntNE || is == below
                                                         : is == LLVMIntEQ);
}

// Whether each run starts at the entry of a table at which the last one ended.
static bool bounds_are_chained(const Plan *plan, const Inner *inner) {
  FlowLoop *root = plan->root.loop;
  Formula start, step;
  if (!LLVMIsALoadInst(inner->high) || !ir_is_kind(LLVMTypeOf(inner->high), LLVMIntegerTypeKind))
    return false;
  Formula entry = formula_of(plan->evolution, accessed_pointer(inner->high));
  if (formula_recurrence(entry, &start, &step) != root || !is_known_before(plan, start) ||
      !is_known_before(plan, step))
    return false;
  if (LLVMIsAPHINode(inner->low))
    return LLVMGetInstructionParent(inner->low) == loop_header(root) &&
           ir_incoming(inner->low, loop_latch(root)) == inner->high;
  return LLVMIsALoadInst(inner->low) &&
         formula_difference(plan->evolution, entry,
                            formula_of(plan->evolution, accessed_pointer(inner->low))) == step;
}

Inner *inner_of(Plan *plan, FlowLoop *loop) {
  Inner *inner = map_get(&plan->inners, loop), read = {0};
  if (inner || loop_parent(loop) != plan->root.loop ||
      !counted_read(plan->evolution, plan->context->builder, loop, &read.counted))
    return inner;
  inner = ARENA_NEW(plan->context->arena, Inner);
  *inner = read;
  map_put(plan->context->arena, &plan->inners, loop, inner);
  bool has_one_guard = find_guard(plan, inner);
  inner->is_even = is_known_before(plan, inner->counted.repeats);
  inner->is_certain =
      has_one_guard && !(inner->guard && loop_defines(plan->root.loop, inner->guard));
  if (!plan->rows && has_one_guard && read_bounds(inner) && counts_between_bounds(inner) &&
      bounds_are_chained(plan, inner))
    plan->rows = inner;
  return inner;
}
