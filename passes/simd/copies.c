// Frees the copies that clauses make from what keeps them out of registers.
#include "passes/ir/utilities.h"
#include "passes/simd/simd_loop.h"
#include "passes/vectorize/body.h"

#include <string.h>

// Makes `listing`, and all after it, use a new variable with the same value.
static void hand_over_copy(PassContext *context, Flow *flow, Value listing) {
  Builder *b = context->builder;
  Value local = LLVMGetOperand(listing, 0);
  Type type = LLVMGetAllocatedType(local);
  Values users = {0};
  EACH_USE (use, local) {
    Value user = LLVMGetUser(use);
    if (!is_hint(user) &&
        flow_dominates(flow, LLVMGetInstructionParent(listing), LLVMGetInstructionParent(user)))
      VEC_PUSH(context->arena, &users, user);
  }
  build_before(b, ir_first_non_phi(LLVMGetInstructionParent(listing)));
  Value copy = build_local(b, type);
  LLVMSetAlignment(copy, LLVMGetAlignment(local));
  LLVMBuildStore(b->llvm, LLVMBuildLoad2(b->llvm, type, local, ""), copy);
  VEC_EACH (user, &users)
    ir_replace_operand(*user, local, copy);
}

static bool lists_copy(const SimdLoop *loop, Value store) {
  Value local = LLVMIsAStoreInst(store) ? LLVMGetOperand(store, 0) : NULL;
  return local && ir_is_fixed_local(local) && !is_outer_local(loop, local) &&
         !ir_is_kind(LLVMGetAllocatedType(local), LLVMArrayTypeKind);
}

static bool is_used_in_loop(Flow *flow, const SimdLoop *loop, Value local) {
  EACH_USE (use, local)
    if (loop_contains(flow_loop_of(flow, loop->header), LLVMGetInstructionParent(LLVMGetUser(use))))
      return true;
  return false;
}

// Threads combine their sums through a list of addresses, in the first such call after the loop.
void detach_reduction_copies(PassContext *context, Flow *flow, const SimdLoop *loop) {
  Value call = LLVMGetBasicBlockTerminator(loop->latch);
  while (call && !ir_calls_prefix(call, "__kmpc_reduce"))
    call = ir_next_in_function(call);
  if (!call || !flow_loop_of(flow, loop->header) ||
      flow_dominates(flow, LLVMGetInstructionParent(call), loop->header))
    return;
  EACH_INSTRUCTION (store, LLVMGetInstructionParent(call))
    if (lists_copy(loop, store) && is_used_in_loop(flow, loop, LLVMGetOperand(store, 0)))
      hand_over_copy(context, flow, store);
}

static bool is_conditional_record(Value pointer) {
  const char *name = LLVMIsAGlobalVariable(pointer) ? ir_name(pointer) : "";
  return !strncmp(name + (*name == '.'), "pl_cond.", strlen("pl_cond."));
}

// Keeps `global` in a variable during the loop, and gives the store that starts that variable.
static Value localize(Builder *b, const SimdLoop *loop, Value global) {
  Type type = LLVMGlobalGetValueType(global);
  build_before(b, LLVMGetBasicBlockTerminator(loop->blocks.preheader));
  Value local = build_local(b, type), before = LLVMBuildLoad2(b->llvm, type, global, "");
  Value start = LLVMBuildStore(b->llvm, before, local);
  build_before(b, ir_first_non_phi(loop->blocks.exit));
  LLVMBuildStore(b->llvm, LLVMBuildLoad2(b->llvm, type, local, ""), global);
  return start;
}

// For lastprivate(conditional:), clang keeps the latest iteration and its value in globals:
// `if (latest <= iv) latest = iv, value = x`. As iv only grows, the test may read an old `latest`.
void localize_conditional_records(PassContext *context, const SimdLoop *loop) {
  Map starts = {0};
  EACH_LOOP_INSTRUCTION (call, loop)
    if (ir_calls_prefix(call, "__kmpc_critical"))
      return; // threads share them
  EACH_LOOP_INSTRUCTION (access, loop) {
    Value global = is_plain_access(access) ? accessed_pointer(access) : NULL;
    if (!global || !is_conditional_record(global))
      continue;
    Value start = map_get(&starts, global);
    if (!start)
      map_put(context->arena, &starts, global, start = localize(context->builder, loop, global));
    if (LLVMIsALoadInst(access))
      ir_replace(access, LLVMGetOperand(start, 0));
    else
      LLVMSetOperand(access, 1, LLVMGetOperand(start, 1));
  }
}
