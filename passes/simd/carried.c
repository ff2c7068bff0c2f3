// Frees the iterations from the variables that they pass on. Each starts its own copy afresh, and
// hands the outcome to a fold:
//
//   for (...)                   for (...) {
//     for (j...)        =>        own = 0;
//       s += a[j];                for (j...) own += a[j];
//                                 fold_add(&s, own, true);
//                               }
#include "passes/ir/utilities.h"
#include "passes/simd/chain.h"

#include <string.h>

// The clause's constant that the variable starts with, or NULL. Loops over rows or chunks may lie
// between.
static Value clause_start(Arena *arena, const MarkedLoop *loop, Value phi) {
  Values pending = {0};
  Map seen = {0};
  Value start = NULL;
  VEC_PUSH(arena, &pending, ir_incoming(phi, loop->preheader));
  while (pending.count) {
    Value value = VEC_POP(&pending);
    if (value == phi || map_get(&seen, value))
      continue;
    map_put(arena, &seen, value, value);
    if (LLVMIsAPHINode(value))
      for (int i = 0; i < LLVMGetNumOperands(value); i++)
        VEC_PUSH(arena, &pending, LLVMGetOperand(value, i));
    else if (!start && ir_calls(value, SIMD_START))
      start = LLVMGetOperand(value, 0);
    else
      return NULL;
  }
  return start;
}

static Value identity_of(const Chain *chain) {
  Type type = LLVMTypeOf(chain->phi);
  return chain->is_logical ? LLVMConstInt(type, chain->fold == FOLD_AND, false)
                           : fold_identity(chain->fold, type);
}

// Integer arithmetic is exact in any order. Rounding, NaN and short circuits need the user's leave.
static bool may_regroup(const Chain *chain) {
  Value start = clause_start(chain->arena, chain->loop, chain->phi);
  if (chain->is_logical || chain->short_circuits.count)
    return start == identity_of(chain);
  return start || chain->fold == FOLD_LAST || !ir_is_floating(LLVMTypeOf(chain->phi));
}

// Whether the iteration has assigned the variable on its way to `value`.
static Value was_written(Builder *b, const Chain *chain, Map *flags, Value value) {
  if (value == chain->phi)
    return ir_int(b->i1, 0);
  if (!map_get(&chain->is_member, value) || map_get(&chain->is_update, value))
    return ir_int(b->i1, -1);
  if (LLVMIsACastInst(value))
    return was_written(b, chain, flags, LLVMGetOperand(value, 0));
  Value flag = map_get(flags, value), unknown = LLVMGetPoison(b->i1);
  if (flag)
    return flag;
  build_before(b, value);
  flag = LLVMIsAPHINode(value)
             ? LLVMBuildPhi(b->llvm, b->i1, "")
             : build_select(b, LLVMBuildFreeze(b->llvm, unknown, ""), unknown, unknown);
  map_put(chain->arena, flags, value, flag);
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    Value operand = LLVMGetOperand(value, i);
    if (LLVMIsAPHINode(value))
      ir_add_incoming(flag, was_written(b, chain, flags, operand), LLVMGetIncomingBlock(value, i));
    else
      LLVMSetOperand(flag, i, i ? was_written(b, chain, flags, operand) : operand);
  }
  return flag;
}

static void pass_result(Builder *b, const Chain *chain, Value slot) {
  const MarkedLoop *loop = chain->loop;
  build_before(b, ir_first_non_phi(loop->exit));
  Value result = LLVMBuildLoad2(b->llvm, LLVMTypeOf(chain->phi), slot, "");
  EACH_PHI (phi, loop->exit)
    ir_replace(phi, ir_incoming(phi, loop->header));
  Values users = {0};
  EACH_USE (use, chain->phi)
    if (!marked_loop_body_has(loop, LLVMGetUser(use)) && LLVMGetUser(use) != chain->phi)
      VEC_PUSH(chain->arena, &users, LLVMGetUser(use));
  VEC_EACH (user, &users)
    ir_replace_operand(*user, chain->phi, result);
}

static void fold_chain(Builder *b, const Chain *chain) {
  const MarkedLoop *loop = chain->loop;
  Value outcome = ir_incoming(chain->phi, loop->latch);
  Map flags = {0};
  Value written =
      fold_keeps_order(chain->fold) ? was_written(b, chain, &flags, outcome) : ir_int(b->i1, -1);
  build_before(b, LLVMGetBasicBlockTerminator(loop->preheader));
  Value slot = build_local(b, LLVMTypeOf(chain->phi));
  LLVMBuildStore(b->llvm, ir_incoming(chain->phi, loop->preheader), slot);
  build_before(b, LLVMGetBasicBlockTerminator(loop->latch));
  fold_build_call(b, chain->arena, chain->fold, slot, outcome, written);
  pass_result(b, chain, slot);
  // A part may overflow where the whole does not, and may be infinite whatever the flags say.
  VEC_EACH (member, &chain->members) {
    llvm_drop_assumptions(*member);
    EACH_USE (use, *member)
      if (LLVMIsACmpInst(LLVMGetUser(use)))
        llvm_drop_assumptions(LLVMGetUser(use));
  }
  ir_replace(chain->phi, identity_of(chain));
}

static bool fits_fold(Type type) {
  return ir_is_floating(type) || ir_is_kind(type, LLVMPointerTypeKind) ||
         (ir_is_kind(type, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(type) <= 64);
}

const char *fold_carried_variables(PassContext *context, SimdLoop *loop) {
  VEC(Chain) chains = {0};
  EACH_PHI (phi, loop->blocks.header) {
    Chain chain;
    if (phi == loop->counter)
      continue;
    if (!fits_fold(LLVMTypeOf(phi)) || !chain_trace(context->arena, &loop->blocks, phi, &chain) ||
        (ir_is_kind(LLVMTypeOf(phi), LLVMPointerTypeKind) && chain.fold != FOLD_LAST))
      return "an iteration reads what the one before left in a variable; make that private or "
             "linear, or a reduction that only one operator updates";
    if (!may_regroup(&chain))
      return "another order might change what it accumulates; name the variable in a reduction "
             "clause";
    VEC_PUSH(context->arena, &chains, chain);
  }
  VEC_EACH (chain, &chains)
    fold_chain(context->builder, chain);
  return NULL;
}
