// A collapsed nest finds its counters by division, which scatters the lanes. Along a row the
// quotients stay the same, so the innermost counter is consecutive there:
//
//   for (; iv < n * m; iv++) {        do {
//     i = iv / m;                       i = iv / m;
//     j = iv - i * m;           =>      for (end = min(n * m, iv + m - iv % m); iv < end; iv++)
//   }                                     j = iv - i * m;
//                                     } while (iv < n * m);
#include "passes/simd/simd_loop.h"

enum { SHORTEST_ROW = 8, MAX_DEPTH = 32 }; // shorter rows would leave most lanes idle

// Whether `value` is clang's own counter, less what is the same along a row.
static bool counts_along_row(const SimdLoop *loop, Value value) {
  while (ir_opcode(value) == LLVMSub)
    value = LLVMGetOperand(value, 0);
  return LLVMIsALoadInst(value) && LLVMGetOperand(value, 0) == loop->variable;
}

static bool is_stored_in(Block block, Value local) {
  EACH_USE (use, local)
    if (LLVMIsAStoreInst(LLVMGetUser(use)) && LLVMGetInstructionParent(LLVMGetUser(use)) == block)
      return true;
  return false;
}

static bool can_foresee(Block block, Value value, int depth) {
  if (!block_defines(block, value))
    return true;
  if (LLVMIsALoadInst(value))
    return LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) &&
           !is_stored_in(block, LLVMGetOperand(value, 0));
  if (!depth || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value)))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!can_foresee(block, LLVMGetOperand(value, i), depth - 1))
      return false;
  return true;
}

// Computes here what `block` computes as `value`.
static Value foresee(Builder *b, Block block, Value value) {
  if (!block_defines(block, value))
    return value;
  Value copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, foresee(b, block, LLVMGetOperand(value, i)));
  LLVMInsertIntoBuilder(b->llvm, copy);
  return copy;
}

// None if the loop is not collapsed, or is better left flat.
static Values row_divisions(Arena *arena, const SimdLoop *loop, Block start) {
  Values divisions = {0};
  EACH_INSTRUCTION (division, start) {
    if ((ir_opcode(division) != LLVMSDiv && ir_opcode(division) != LLVMUDiv) ||
        !counts_along_row(loop, LLVMGetOperand(division, 0)))
      continue;
    int64_t length;
    if (!can_foresee(start, division, MAX_DEPTH) ||
        (ir_constant(LLVMGetOperand(division, 1), &length) && length < SHORTEST_ROW))
      return (Values){0};
    VEC_PUSH(arena, &divisions, division);
  }
  return divisions;
}

static bool is_inclusive(Value test) {
  return LLVMGetICmpPredicate(test) == LLVMIntSLE || LLVMGetICmpPredicate(test) == LLVMIntULE;
}

// Moves `division` to the row's start, and lowers `bound` to where its quotient changes.
static Value end_row(Builder *b, Value test, Value bound, Value division) {
  LLVMIntPredicate goes_on = LLVMGetICmpPredicate(test);
  Value quotient = foresee(b, LLVMGetInstructionParent(division), division);
  Value length = LLVMGetOperand(quotient, 1);
  Value passed = build_sub(b, LLVMGetOperand(quotient, 0), build_mul(b, quotient, length));
  Value first = foresee(b, LLVMGetInstructionParent(test), LLVMGetOperand(test, 0));
  Value end = build_add(b, first, build_sub(b, length, passed));
  end = build_sub(b, end, ir_int(LLVMTypeOf(end), is_inclusive(test)));
  ir_replace(division, quotient);
  return build_select(b, build_compare(b, end, goes_on, bound), end, bound);
}

void split_into_rows(PassContext *context, SimdLoop *loop) {
  Builder *b = context->builder;
  Value branch = LLVMGetBasicBlockTerminator(loop->header), test = LLVMGetCondition(branch);
  Values divisions = row_divisions(context->arena, loop, ir_successor(loop->header, 0));
  if (!divisions.count || !can_foresee(loop->header, LLVMGetOperand(test, 1), MAX_DEPTH))
    return;
  build_before(b, branch);
  Block next = build_block(b, "row.next"), row = build_block(b, "row");
  Block first = build_block(b, "row.first");
  build_at_end(b, first); // flang has not tested that there is a row to divide by
  LLVMBuildCondBr(b->llvm, foresee(b, loop->header, test), row, ir_successor(loop->header, 1));
  build_at_end(b, row);
  Value bound = foresee(b, loop->header, LLVMGetOperand(test, 1));
  VEC_EACH (division, &divisions)
    bound = end_row(b, test, bound, *division);
  LLVMBuildBr(b->llvm, loop->header);
  build_at_end(b, next);
  Value resumed = build_add(b, bound, ir_int(LLVMTypeOf(bound), is_inclusive(test)));
  LLVMBuildStore(b->llvm, resumed, loop->variable); // nothing outside a VP loop reads its counter
  LLVMBuildCondBr(b->llvm, foresee(b, loop->header, test), row, ir_successor(loop->header, 1));
  LLVMSetOperand(test, 1, bound);
  LLVMSetSuccessor(branch, 1, next);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(loop->preheader), 0, first);
  loop->preheader = row;
}
