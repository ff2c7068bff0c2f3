// Emits the tests before a nest that choose between it and its staged form, and joins the two
// again.
#include "passes/ir/utilities.h"
#include "passes/tile/emit.h"
#include "passes/tile/tile.h"

#include <string.h>

enum { LEAST_JAM_SPAN = 3 };

typedef struct Entry {
  Coder *c;
  Block original;
} Entry;

static void require(Entry *entry, Value condition) {
  Builder *b = entry->c->b;
  if (!condition)
    return;
  Block next = build_block(b, "");
  LLVMBuildCondBr(b->llvm, condition, next, entry->original);
  build_at_end(b, next);
}

Value build_checked_product(Builder *b, Value left, Value right, Value *overflows) {
  Value pair = build_intrinsic(b, "llvm.smul.with.overflow", TYPES(b->i64), VALUES(left, right));
  *overflows = build_or(b, *overflows, LLVMBuildExtractValue(b->llvm, pair, 1, ""));
  return LLVMBuildExtractValue(b->llvm, pair, 0, "");
}

// Parameters this small leave room for all arithmetic on them.
static void require_moderate(Entry *entry, const Monomial *monomial) {
  Coder *c = entry->c;
  Builder *b = c->b;
  Type type = LLVMTypeOf(monomial->symbols[0]->value);
  int bits = ir_is_kind(type, LLVMPointerTypeKind) ? 48 : b->size == b->i64 ? 40 : 27;
  if (monomial->degree == 1 && (int)LLVMSizeOfTypeInBits(b->layout, type) <= bits)
    return;
  Value product = emit_symbol(c, monomial->symbols[0]), overflows = ir_int(b->i1, 0);
  for (int i = 1; i < monomial->degree; i++)
    product = build_checked_product(b, product, emit_symbol(c, monomial->symbols[i]), &overflows);
  Value fits = build_compare(b, build_add(b, product, ir_int(b->i64, 1LL << bits)), LLVMIntULT,
                             ir_int(b->i64, 2LL << bits));
  require(entry, build_and(b, fits, build_not(b, overflows)));
}

static void require_parameters(Entry *entry, isl_set *used_by) {
  VEC_EACH (parameter, &entry->c->plan->sets->parameters) {
    int position = used_by ? isl_set_find_dim_by_id(used_by, isl_dim_param, (*parameter)->id) : 0;
    if (!used_by || (position >= 0 && isl_set_involves_dims(used_by, isl_dim_param, position, 1)))
      require_moderate(entry, &(*parameter)->monomial);
  }
}

static void hoist(Entry *entry, const Hoisted *hoisted, isl_ast_expr *condition) {
  Coder *c = entry->c;
  if (condition) {
    require_parameters(entry, hoisted->condition);
    require(entry, emit_condition(c, condition));
  }
  Value copy = LLVMInstructionClone(hoisted->instruction);
  for (int i = 0; i < LLVMGetNumOperands(copy); i++)
    LLVMSetOperand(copy, i, emit_invariant(c, LLVMGetOperand(copy, i)));
  LLVMInsertIntoBuilder(c->b->llvm, copy);
  llvm_drop_assumptions(copy);
  map_put(c->arena, &c->hoisted, hoisted->instruction, copy);
}

// A short run of the original then pays nothing for the registers that the call needs. To a nest
// that is large enough for the call, they do not matter.
static void require_rare(Entry *entry, Value condition) {
  Builder *b = entry->c->b;
  require(entry,
          build_intrinsic(b, "llvm.expect", TYPES(b->i1), VALUES(condition, ir_int(b->i1, 0))));
}

// An address is a constant to the inliner, but not to the pass that later decides this intrinsic.
// So the inliner takes all that follows for dead, and prices the function as it was written.
static Value hide_from_inliner(Entry *entry) {
  Builder *b = entry->c->b;
  Value is_inliner = build_is_constant(b, LLVMGetPoison(b->pointer));
  require_rare(entry, build_not(b, is_inliner));
  return is_inliner;
}

// The inliner does see the locals of the call: its captures, and a cell for each result.
static void finish_hiding(Coder *c, Value is_inliner, Value call) {
  enum { INSTRUCTION_COST = 5 };
  static const char name[] = "call-threshold-bonus";
  const char *bonus =
      arena_format(c->arena, "%d", INSTRUCTION_COST * (1 + c->plan->nest->results.count));
  LLVMSetOperand(is_inliner, 0, ir_callee(call));
  LLVMAddCallSiteAttribute(
      is_inliner, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(c->b->context, name, strlen(name), bonus, strlen(bonus)));
}

// A wrong answer for absurd sizes does no harm, so the product may wrap.
static void require_size(Entry *entry) {
  Coder *c = entry->c;
  Builder *b = c->b;
  const Plan *plan = c->plan;
  Value points = ir_int(b->i64, 1);
  VEC_EACH (span, &plan->spans)
    points = build_mul(b, points, emit_poly(c, *span, NULL));
  if (plan->spans.count)
    require_rare(entry,
                 build_compare(b, points, LLVMIntUGE, ir_int(b->i64, (int64_t)plan->least_points)));
  Value is_long = NULL;
  for (int i = 0;
       plan->least_lanes > 1 && plan->choice.spans[0] && i <= (plan->choice.root != NULL); i++) {
    Value reaches = build_compare(b, emit_poly(c, plan->choice.spans[i], NULL), LLVMIntSGE,
                                  ir_int(b->i64, plan->least_lanes));
    is_long = i ? build_or(b, is_long, reaches) : reaches;
  }
  require(entry, is_long);
  if (plan->jam_span)
    require(entry, build_compare(b, emit_poly(c, plan->jam_span, NULL), LLVMIntSGE,
                                 ir_int(b->i64, LEAST_JAM_SPAN)));
}

// An array declared in the nest lives on while the staged form runs.
static void drop_lifetimes(const Nest *nest) {
  Values markers = {0};
  EACH_LOOP_BLOCK (block, nest->natural)
    EACH_INSTRUCTION (start, block)
      if (ir_calls_prefix(start, "llvm.lifetime.") && LLVMIsAAllocaInst(LLVMGetOperand(start, 0)))
        VEC_PUSH(nest->arena, &markers, LLVMGetOperand(start, 0));
  VEC_EACH (local, &markers)
    EACH_USE (use, *local)
      if (ir_calls_prefix(LLVMGetUser(use), "llvm.lifetime."))
        LLVMInstructionEraseFromParent(LLVMGetUser(use));
}

// Puts a new block on the edge, which takes its place in the target's phis.
static Block split_edge(Builder *b, Block from, Block to) {
  Value branch = LLVMGetBasicBlockTerminator(from);
  Block between = LLVMInsertBasicBlockInContext(b->context, to, "");
  build_at_end(b, between);
  LLVMBuildBr(b->llvm, to);
  for (int i = 0; i < ir_successor_count(from); i++)
    if (ir_successor(from, i) == to)
      LLVMSetSuccessor(branch, i, between);
  llvm_replace_incoming_block(to, from, between);
  return between;
}

static void join_results(Coder *c, Block done, Block join) {
  Builder *b = c->b;
  const Nest *nest = c->plan->nest;
  VEC_EACH (result, &nest->results) {
    Type type = LLVMTypeOf(result->value);
    LLVMPositionBuilderBefore(b->llvm, LLVMGetFirstInstruction(join));
    Value either = LLVMBuildPhi(b->llvm, type, "");
    Values users = {0};
    EACH_USE (use, result->value)
      if (!loop_contains(nest->natural, LLVMGetInstructionParent(LLVMGetUser(use))))
        VEC_PUSH(c->arena, &users, LLVMGetUser(use));
    VEC_EACH (user, &users)
      ir_replace_operand(*user, result->value, either);
    build_at_end(b, done);
    ir_add_incoming(either, result->value, nest->exiting);
    ir_add_incoming(either, LLVMBuildLoad2(b->llvm, type, cell_of(c, result->variable), ""), done);
  }
  build_at_end(b, done);
  LLVMBuildBr(b->llvm, join);
}

// Itself, and not through the runtime.
static bool runs_statements(const Step *step) {
  VEC_EACH (inner, &step->steps)
    if (runs_statements(*inner))
      return true;
  return step->tiling ? step->tiling->is_direct : !step->steps.count;
}

void emit_plan(PassContext *context, Plan *plan) {
  Builder *b = context->builder;
  const Nest *nest = plan->nest;
  Coder c = {plan, b, plan->arena, LLVMGetBasicBlockParent(nest->preheader), .is_testing = true};
  coder_locate(&c, nest->outermost->place);
  Block as_written = plan->target.is_first ? NULL : nest_before_unrolling(nest);
  Block join = split_edge(b, nest->exiting, nest->exit);
  Entry entry = {&c, llvm_split_block(LLVMGetBasicBlockTerminator(nest->preheader))};
  entry.original = as_written ? as_written : entry.original;
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(nest->preheader));
  build_at_end(b, nest->preheader);
  Value is_inliner = hide_from_inliner(&entry);
  for (int i = 0; i < nest->hoisted.count; i++)
    hoist(&entry, &nest->hoisted.items[i], plan->hoisting_conditions.items[i]);
  require_size(&entry);
  require_parameters(&entry, NULL);
  require(&entry, emit_condition(&c, plan->valid));
  require(&entry, emit_settled_constants(&c));
  Value call = emit_staged_call(&c);
  finish_hiding(&c, is_inliner, call);
  require(&entry, call);
  join_results(&c, build_current_block(b), join);
  drop_lifetimes(nest);
  if (!runs_statements(&plan->root))
    settle_glue(context, ir_callee(call));
}
