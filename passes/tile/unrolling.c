// LLVM may unroll a short loop around a nest, and so come to know factors that the nest multiplies.
// A staged form in that loop could make it too large for that, so there the original runs alone,
// and the unroller gets the turn that it has missed.
#include "passes/ir/utilities.h"
#include "passes/tile/tile.h"

enum { MAX_UNROLLED_TRIPS = 32, MAX_DEPTH = 8 };

static bool asks_if_constant(Value value) { return ir_is_intrinsic(value, "llvm.is.constant"); }

static bool is_in_short_loop_header(Evolution *evolution, Value phi) {
  FlowLoop *loop = evolution_loop_of(evolution, LLVMGetInstructionParent(phi));
  Formula repeats = loop ? evolution_exact_repeats(evolution, loop) : NULL;
  int64_t count;
  return repeats && loop_header(loop) == LLVMGetInstructionParent(phi) &&
         formula_is_number(repeats, &count) && count >= 0 && count < MAX_UNROLLED_TRIPS;
}

static bool unrolling_reveals(Evolution *evolution, Value value, int budget) {
  if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value))
    return !LLVMIsAArgument(value) &&
           !(LLVMIsAGlobalVariable(value) && !LLVMIsGlobalConstant(value));
  if (LLVMIsAPHINode(value))
    return is_in_short_loop_header(evolution, value);
  bool reveals = budget && !llvm_has_side_effects(value);
  for (int i = 0; reveals && i < LLVMGetNumOperands(value); i++)
    reveals = unrolling_reveals(evolution, LLVMGetOperand(value, i), budget - 1);
  return reveals;
}

static bool may_come_true(Evolution *evolution, Value test) {
  if (ir_opcode(test) == LLVMAnd)
    return may_come_true(evolution, LLVMGetOperand(test, 0)) &&
           may_come_true(evolution, LLVMGetOperand(test, 1));
  return asks_if_constant(test) ? unrolling_reveals(evolution, LLVMGetOperand(test, 0), MAX_DEPTH)
                                : !LLVMIsNull(test);
}

// `question` is one that emit_constants.c asks of a factor.
static bool matters(Evolution *evolution, Value question) {
  if (!LLVMGetFirstUse(question))
    return false;
  while (ir_only_user(question) && ir_opcode(ir_only_user(question)) == LLVMAnd)
    question = ir_only_user(question);
  return may_come_true(evolution, question);
}

// The test that hides the staged form from the inliner, if `block` lies behind one.
static Value guard_above(Arena *arena, Flow *flow, Block block) {
  for (; block; block = flow_immediate_dominator(flow, block))
    EACH_INSTRUCTION (guard, block) {
      Value staged = asks_if_constant(guard) ? LLVMIsAFunction(LLVMGetOperand(guard, 0)) : NULL;
      if (staged && ir_text_attribute(arena, staged, STAGED_ATTRIBUTE))
        return guard;
    }
  return NULL;
}

void make_way_for_unrolling(PassContext *context, Value function) {
  Values questions = {0}, guards = {0};
  Flow *flow = flow_create(function);
  EACH_FUNCTION_INSTRUCTION (question, function) {
    Block block = LLVMGetInstructionParent(question);
    Value guard = asks_if_constant(question) &&
                          ir_is_floating(LLVMTypeOf(LLVMGetOperand(question, 0))) &&
                          flow_loop_of(flow, block)
                      ? guard_above(context->arena, flow, block)
                      : NULL;
    if (guard) {
      VEC_PUSH(context->arena, &questions, question);
      VEC_PUSH(context->arena, &guards, guard);
    }
  }
  flow_dispose(flow);
  if (!questions.count)
    return;
  Evolution *evolution = evolution_create(context->host, function);
  bool gives_way = false;
  for (int i = 0; i < questions.count; i++)
    if (matters(evolution, questions.items[i])) {
      LLVMReplaceAllUsesWith(guards.items[i], ir_int(context->builder->i1, -1));
      gives_way = true;
    }
  evolution_dispose(evolution);
  if (gives_way)
    llvm_run_passes(
        context->host, function,
        arena_format(context->arena,
                     "instsimplify,simplifycfg,sroa<modify-cfg>,adce,loop-unroll<O%d;no-partial;"
                     "no-peeling;no-profile-peeling;no-runtime;no-upperbound>,"
                     "instcombine<no-verify-fixpoint>",
                     context->level));
}
