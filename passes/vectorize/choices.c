// LLVM joins the accesses on two sides of a branch into one, through a chosen pointer, which lanes
// would have to scatter or gather. This parts them again:
//
//   (c ? a : b)[i] = x;    =>    if (c) a[i] = x; else b[i] = x;
#include "passes/ir/flow.h"
#include "passes/ir/utilities.h"
#include "passes/vectorize/body.h"

enum { MAX_DEPTH = 4 }; // of the operations that are computed again

typedef struct Fork {
  Value access, choice; // the latter is a select, or a phi of two values
} Fork;

static Value side_of(Value choice, int side) {
  if (LLVMIsASelectInst(choice))
    return LLVMGetOperand(choice, 1 + side);
  int i = 0;
  while (side && i + 1 < LLVMGetNumOperands(choice) &&
         LLVMGetOperand(choice, i) == LLVMGetOperand(choice, 0))
    i++;
  return LLVMGetOperand(choice, i);
}

static bool has_two_sides(Value choice) {
  for (int i = 0; LLVMIsAPHINode(choice) && i < LLVMGetNumOperands(choice); i++)
    if (LLVMGetOperand(choice, i) != side_of(choice, 0) &&
        LLVMGetOperand(choice, i) != side_of(choice, 1))
      return false;
  return LLVMIsAPHINode(choice) || LLVMIsASelectInst(choice);
}

static bool is_at_hand(Flow *flow, Value value, Value access) {
  return !LLVMIsAInstruction(value) ||
         flow_dominates(flow, LLVMGetInstructionParent(value), LLVMGetInstructionParent(access));
}

static bool can_compute(Flow *flow, Value value, Value access, int depth) {
  if (is_at_hand(flow, value, access))
    return true;
  if (!depth || LLVMIsAPHINode(value) || llvm_reads_memory(value) || !llvm_is_speculatable(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!can_compute(flow, LLVMGetOperand(value, i), access, depth - 1))
      return false;
  return true;
}

static Value base_of(Value pointer) {
  return LLVMIsAGetElementPtrInst(pointer) ? base_of(LLVMGetOperand(pointer, 0)) : pointer;
}

static Value choice_behind(Flow *flow, Value access) {
  Value choice = base_of(accessed_pointer(access));
  if (!has_two_sides(choice))
    return NULL;
  Block block = LLVMGetInstructionParent(choice);
  FlowLoop *loop = flow_loop_of(flow, block);
  if (block != LLVMGetInstructionParent(access) ||
      (LLVMIsAPHINode(choice) && loop && loop_header(loop) == block))
    return NULL;
  for (int side = 0; side < 2; side++) {
    Value base = base_of(side_of(choice, side));
    if (!(LLVMIsAArgument(base) || LLVMIsAGlobalVariable(base)) ||
        !can_compute(flow, side_of(choice, side), access, MAX_DEPTH))
      return NULL;
  }
  return choice;
}

static Value compute(Builder *b, Flow *flow, const Fork *fork, Value value) {
  if (is_at_hand(flow, value, fork->access))
    return value;
  Value copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, compute(b, flow, fork, LLVMGetOperand(value, i)));
  LLVMInsertIntoBuilder(b->llvm, copy);
  return copy;
}

static Value address_on_side(Builder *b, Flow *flow, const Fork *fork, Value pointer, int side) {
  if (pointer == fork->choice)
    return compute(b, flow, fork, side_of(pointer, side));
  Value copy = LLVMInstructionClone(pointer);
  LLVMSetOperand(copy, 0, address_on_side(b, flow, fork, LLVMGetOperand(pointer, 0), side));
  LLVMInsertIntoBuilder(b->llvm, copy);
  return copy;
}

static Value condition_of(Builder *b, Value choice) {
  if (LLVMIsASelectInst(choice))
    return LLVMGetOperand(choice, 0);
  build_before(b, choice);
  Value condition = LLVMBuildPhi(b->llvm, b->i1, "");
  for (int i = 0; i < LLVMGetNumOperands(choice); i++)
    ir_add_incoming(condition, ir_int(b->i1, -(LLVMGetOperand(choice, i) == side_of(choice, 0))),
                    LLVMGetIncomingBlock(choice, i));
  return condition;
}

static void part(Builder *b, Flow *flow, const Fork *fork) {
  Value access = fork->access, condition = condition_of(b, fork->choice), addresses[2];
  build_before(b, access);
  for (int side = 0; side < 2; side++)
    addresses[side] = address_on_side(b, flow, fork, accessed_pointer(access), side);
  Block before = LLVMGetInstructionParent(access), after = build_gap_before(b, access), sides[2];
  build_before(b, access);
  Value result = LLVMIsALoadInst(access) ? LLVMBuildPhi(b->llvm, LLVMTypeOf(access), "") : NULL;
  for (int side = 0; side < 2; side++) {
    build_at_end(b, sides[side] = LLVMInsertBasicBlockInContext(b->context, after, ""));
    Value copy = LLVMInstructionClone(access);
    LLVMSetOperand(copy, !result, addresses[side]);
    LLVMInsertIntoBuilder(b->llvm, copy);
    LLVMBuildBr(b->llvm, after);
    if (result)
      ir_add_incoming(result, copy, sides[side]);
  }
  build_at_end(b, before);
  LLVMBuildCondBr(b->llvm, condition, sides[0], sides[1]);
  if (result)
    LLVMReplaceAllUsesWith(access, result);
  LLVMInstructionEraseFromParent(access);
}

static bool part_one(Builder *b, Value function, int masked_bits) {
  Flow *flow = flow_create(function);
  Fork fork = {0};
  EACH_FUNCTION_INSTRUCTION (access, function)
    if (!fork.choice && is_plain_access(access) &&
        (int)LLVMSizeOfTypeInBits(b->layout, accessed_type(access)) >= masked_bits)
      fork = (Fork){access, choice_behind(flow, access)};
  if (fork.choice)
    part(b, flow, &fork);
  flow_dispose(flow);
  return fork.choice;
}

void body_part_choices(PassContext *context, Value function, int masked_bits) {
  enum { MAX_FORKS = 32 };
  int forks = 0;
  while (masked_bits && forks < MAX_FORKS && part_one(context->builder, function, masked_bits))
    forks++;
  if (forks)
    llvm_run_passes(context->host, function, "dce");
}
