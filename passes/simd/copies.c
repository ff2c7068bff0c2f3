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
  if (!LLVMGetNamedFunction(context->module, "__kmpc_reduce") &&
      !LLVMGetNamedFunction(context->module, "__kmpc_reduce_nowait"))
    return;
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

// For lastprivate(conditional:), clang keeps the latest iteration and its value in two globals,
// which it never resets:
//
//   if (.pl_cond.x.iv <= iv) .pl_cond.x.iv = iv, pl_cond.x = copy;    // at each assignment
//   copy = pl_cond.x; x = copy;                                       // after the loop
static bool accesses_record(Value access, const char *prefix) {
  Value pointer = is_plain_access(access) ? accessed_pointer(access) : NULL;
  return pointer && LLVMIsAGlobalVariable(pointer) &&
         !strncmp(ir_name(pointer), prefix, strlen(prefix));
}

typedef struct Record {
  Value value, is_set; // variables
} Record;

// The store to the program's variable that follows `load` of the record.
static Value final_assignment(Value load) {
  int stores = 0;
  for (Value store = load; store; store = LLVMGetNextInstruction(store))
    if (LLVMIsAStoreInst(store) && ++stores == 2)
      return LLVMTypeOf(LLVMGetOperand(store, 0)) == LLVMTypeOf(load) ? store : NULL;
  return NULL;
}

// NULL if the result is not taken as above.
static Record *create_record(PassContext *context, const SimdLoop *loop, Value global) {
  Builder *b = context->builder;
  Value load = LLVMGetBasicBlockTerminator(loop->latch);
  while (load && !(LLVMIsALoadInst(load) && accessed_pointer(load) == global))
    load = ir_next_in_function(load);
  Value store = final_assignment(load);
  if (!store)
    return NULL;
  Type type = LLVMTypeOf(load);
  Record *record = ARENA_NEW(context->arena, Record);
  build_before(b, LLVMGetBasicBlockTerminator(loop->preheader));
  *record = (Record){build_local(b, type), build_local(b, b->i32)};
  LLVMBuildStore(b->llvm, LLVMConstNull(type), record->value);
  LLVMBuildStore(b->llvm, ir_int(b->i32, 0), record->is_set);
  LLVMSetOperand(load, 0, record->value);
  build_before(b, store);
  Value is_set =
      LLVMBuildIsNotNull(b->llvm, LLVMBuildLoad2(b->llvm, b->i32, record->is_set, ""), "");
  Value old = LLVMBuildLoad2(b->llvm, type, accessed_pointer(store), "");
  LLVMSetOperand(store, 0, build_select(b, is_set, LLVMGetOperand(store, 0), old));
  return record;
}

// Keeps the value in a variable instead. As iv only grows, its test always passes.
static void localize_assignment(Builder *b, Value store, const Record *record) {
  build_before(b, store);
  LLVMSetOperand(store, 1, record->value);
  LLVMBuildStore(b->llvm, ir_int(b->i32, 1), record->is_set);
}

void localize_conditional_records(PassContext *context, Flow *flow, const SimdLoop *loop) {
  FlowLoop *natural = flow_loop_of(flow, loop->header);
  Values stores = {0}, latest = {0};
  if (!natural)
    return;
  EACH_LOOP_BLOCK (block, natural)
    EACH_INSTRUCTION (access, block) {
      if (ir_calls_prefix(access, "__kmpc_critical"))
        return; // threads share them
      if (LLVMIsAStoreInst(access) && accesses_record(access, "pl_cond."))
        VEC_PUSH(context->arena, &stores, access);
      else if (accesses_record(access, ".pl_cond."))
        VEC_PUSH(context->arena, &latest, access);
    }
  Map records = {0};
  VEC_EACH (store, &stores) {
    Value global = accessed_pointer(*store);
    Record *record = map_get(&records, global);
    if (!record && !(record = create_record(context, loop, global)))
      continue;
    map_put(context->arena, &records, global, record);
    localize_assignment(context->builder, *store, record);
  }
  VEC_EACH (access, &latest)
    if (LLVMIsALoadInst(*access))
      ir_replace(*access, LLVMConstNull(LLVMTypeOf(*access)));
    else
      LLVMInstructionEraseFromParent(*access);
}
