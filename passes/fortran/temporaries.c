// Flang puts the value of an array expression on the heap, however small it is. In a loop those
// calls would keep it from being staged or run in lanes, so the value moves to the stack.
#include "passes/fortran/temporaries.h"

#include "passes/ir/flow.h"

enum { LARGEST_TEMPORARY = 512 };

// Without a phi, the memory of one iteration cannot be reached in the next.
static bool stays_in_hand(Value pointer, Value allocation) {
  EACH_USE (use, pointer) {
    Value user = LLVMGetUser(use);
    bool is_access = LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
                     (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer);
    if (LLVMIsAGetElementPtrInst(user)
            ? !stays_in_hand(user, allocation)
            : !is_access && !(pointer == allocation && ir_calls(user, "free")))
      return false;
  }
  return true;
}

static void move_to_stack(Builder *b, Value allocation, int64_t bytes) {
  build_before(b, allocation);
  Value local = build_local(b, LLVMArrayType2(b->i8, bytes));
  LLVMSetAlignment(local, _Alignof(max_align_t));
  mark_private(local);
  EACH_USE (use, allocation)
    if (ir_calls(LLVMGetUser(use), "free"))
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
  ir_replace(allocation, local);
}

void stack_temporaries(PassContext *context, Value function) {
  Values allocations = {0};
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (ir_calls(call, "malloc") && LLVMGetNumArgOperands(call) == 1 && stays_in_hand(call, call))
      VEC_PUSH(context->arena, &allocations, call);
  Flow *flow = allocations.count ? flow_create(function) : NULL;
  VEC_EACH (allocation, &allocations) {
    int64_t bytes;
    if (flow_loop_of(flow, LLVMGetInstructionParent(*allocation)) &&
        ir_constant(LLVMGetOperand(*allocation, 0), &bytes) && bytes > 0 &&
        bytes <= LARGEST_TEMPORARY)
      move_to_stack(context->builder, *allocation, bytes);
  }
  flow_dispose(flow);
}

static unsigned private_kind(Value local) {
  return ir_metadata_kind(LLVMGetValueContext(local), "pagelane.private");
}

void mark_private(Value local) {
  LLVMContextRef context = LLVMGetValueContext(local);
  LLVMSetMetadata(local, private_kind(local),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

bool is_marked_private(Value local) {
  return LLVMIsAAllocaInst(local) && LLVMGetMetadata(local, private_kind(local));
}
