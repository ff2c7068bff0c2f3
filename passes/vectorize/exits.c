// Rewrites the exits of inner loops, so that more is uniform there.
//
// After `while (j > 0 && t[j - 1] > x) j--;` lanes disagree on `j`, so `t[j] = x` would scatter.
// But those that leave in one iteration agree, so the store moves onto the edges by which they
// leave, or joins the `t[j] = t[j - 1]` of those that stay. And in `k < limit && x < 4`, the
// uniform half gets a branch of its own, which needs no mask. The half on which lanes differ comes
// last in the loop, where the emitter can make it a branch.
#include "passes/ir/utilities.h"
#include "passes/vectorize/addresses.h"
#include "passes/vectorize/plan.h"

#include <sys/param.h>

enum { BUDGET = 32 }; // values looked at, and so at most copied, for one store

// Whether a store can move from before `position` to the edges into its block.
static bool is_passable(const Body *body, Value position) {
  for (Value above = position; (above = LLVMGetPreviousInstruction(above));)
    if (!LLVMIsAPHINode(above) && (llvm_reads_memory(above) || !llvm_is_speculatable(above)))
      return false;
  const Node *node = map_get(&body->node_of, LLVMGetInstructionParent(position));
  return node->parent && !node->latch;
}

// Whether `value` is uniform on every edge into `block`, or on the edges before those.
static bool agrees_on_edges(const Body *body, Value value, Block block, int *budget) {
  if (--*budget < 0 || !block_defines(block, value))
    return *budget >= 0 && body_is_uniform(body, value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    Value operand = LLVMGetOperand(value, i);
    Block from = LLVMIsAPHINode(value) ? LLVMGetIncomingBlock(value, i) : block;
    if (from != block && body_is_uniform(body, operand))
      continue;
    if (from != block &&
        (ir_successor_count(from) > 1 || !is_passable(body, LLVMGetBasicBlockTerminator(from))))
      return false;
    if (!agrees_on_edges(body, operand, from, budget))
      return false;
  }
  return true;
}

static bool should_move(const Body *body, Value store) {
  Block block = LLVMGetInstructionParent(store);
  Value pointer = accessed_pointer(store), stored = LLVMGetOperand(store, 0);
  int budget = BUDGET;
  return map_get(&body->interleaved, pointer) && body_is_varying(body, pointer) &&
         (!block_defines(block, stored) || LLVMIsAPHINode(stored)) && is_passable(body, store) &&
         ir_predecessors(body->arena, block).count <= BUDGET / 4 &&
         agrees_on_edges(body, pointer, block, &budget);
}

// Copies what `block` computes for `value`, as it would on coming from `from`.
static Value copy_for_edge(Builder *b, Value value, Block from, Block block) {
  if (!block_defines(block, value))
    return value;
  if (LLVMIsAPHINode(value))
    return ir_incoming(value, from);
  Value copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, copy_for_edge(b, LLVMGetOperand(value, i), from, block));
  LLVMInsertIntoBuilder(b->llvm, copy);
  return copy;
}

// The store that lanes make first of all in `block`, if it has one way in; else NULL.
static Value opening_store(const Body *body, Block block) {
  Value first = LLVMGetFirstInstruction(block);
  while (!llvm_reads_memory(first) && llvm_is_speculatable(first))
    first = LLVMGetNextInstruction(first);
  return LLVMIsAStoreInst(first) && is_plain_access(first) &&
                 ir_predecessors(body->arena, block).count == 1
             ? first
             : NULL;
}

// Where the lanes that stay store to the same element as those that leave, one store serves both.
static bool join_stores(const Body *body, Builder *b, Value store, Block from) {
  Block block = LLVMGetInstructionParent(store);
  bool on_true = ir_successor(from, 0) == block;
  Block staying = ir_successor(from, on_true);
  Value other = opening_store(body, staying);
  if (!other || accessed_type(other) != accessed_type(store) ||
      block_defines(staying, LLVMGetOperand(other, 0)))
    return false;
  Value pointer = shared_element(body, b, copy_for_edge(b, accessed_pointer(store), from, block),
                                 copy_for_edge(b, accessed_pointer(other), from, staying));
  if (!pointer)
    return false;
  Value values[] = {LLVMGetOperand(other, 0),
                    copy_for_edge(b, LLVMGetOperand(store, 0), from, block)};
  Value condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(from));
  Value joined = LLVMBuildStore(
      b->llvm, build_select(b, condition, values[on_true], values[!on_true]), pointer);
  LLVMSetAlignment(joined, MIN(LLVMGetAlignment(store), LLVMGetAlignment(other)));
  LLVMInstructionEraseFromParent(other);
  return true;
}

// The store goes before the branch, under the same condition, and so stays inside the loop.
static void store_on_edge(const Body *body, Builder *b, Value store, Block from) {
  Block block = LLVMGetInstructionParent(store);
  Value branch = LLVMGetBasicBlockTerminator(from);
  build_before(b, branch);
  if (ir_successor_count(from) > 1 && ir_successor(from, 0) != ir_successor(from, 1)) {
    if (join_stores(body, b, store, from))
      return;
    Block rest = llvm_split_block(branch);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(from));
    build_at_end(b, from);
    Block leaving = build_block(b, "leaving");
    bool on_true = ir_successor(rest, 0) == block;
    LLVMBuildCondBr(b->llvm, LLVMGetCondition(branch), on_true ? leaving : rest,
                    on_true ? rest : leaving);
    build_at_end(b, leaving);
    build_before(b, LLVMBuildBr(b->llvm, rest));
    from = rest;
  }
  copy_for_edge(b, store, from, block);
}

static bool move_store(const Body *body, Builder *b) {
  EACH_BODY_INSTRUCTION (store, body, 0, body->nodes.count) {
    if (!LLVMIsAStoreInst(store) || !is_plain_access(store) || !should_move(body, store))
      continue;
    Blocks sources = ir_predecessors(body->arena, LLVMGetInstructionParent(store));
    VEC_EACH (from, &sources)
      store_on_edge(body, b, store, *from);
    LLVMInstructionEraseFromParent(store);
    return true;
  }
  return false;
}

// The two halves of `&&` or `||`; false if `condition` is neither.
static bool split_condition(Value condition, Value halves[2], bool *is_or) {
  LLVMOpcode opcode = ir_opcode(condition);
  if (opcode != LLVMSelect && opcode != LLVMAnd && opcode != LLVMOr)
    return false;
  bool selects = opcode == LLVMSelect;
  *is_or = selects ? LLVMGetOperand(condition, 1) == LLVMConstAllOnes(LLVMTypeOf(condition))
                   : opcode == LLVMOr;
  halves[0] = LLVMGetOperand(condition, 0);
  halves[1] = LLVMGetOperand(condition, selects && *is_or ? 2 : 1);
  return !selects || *is_or || LLVMIsNull(LLVMGetOperand(condition, 2));
}

static bool leaves_loop(const Node *from, const Node *to) {
  const Node *latch = to->parent ? to->parent->latch : NULL;
  return latch && from->index <= latch->index && to->index > latch->index;
}

static bool split_exit(const Body *body, Builder *b, const Node *node) {
  Value branch = LLVMGetBasicBlockTerminator(node->block), halves[2];
  bool is_or;
  if (!node->splits || !split_condition(LLVMGetCondition(branch), halves, &is_or))
    return false;
  const Node *target = body_successor(body, node, !is_or);
  int uniform = body_is_uniform(body, halves[1]);
  if (!body_is_uniform(body, halves[uniform]) || !leaves_loop(node, target))
    return false;
  Block rest = llvm_split_block(branch);
  LLVMSetCondition(branch, halves[!uniform]);
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(node->block));
  build_at_end(b, node->block);
  LLVMBuildCondBr(b->llvm, LLVMBuildFreeze(b->llvm, halves[uniform], ""),
                  is_or ? target->block : rest, is_or ? rest : target->block);
  EACH_PHI (phi, target->block)
    ir_add_incoming(phi, ir_incoming(phi, rest), node->block);
  return true;
}

static bool has_exit(const Body *body, const Node *header, const Node *node) {
  for (int i = 0; i < ir_successor_count(node->block); i++)
    if (body_successor(body, node, i)->index > header->latch->index)
      return true;
  return false;
}

static bool only_computes(Block block) {
  EACH_INSTRUCTION (instruction, block)
    if (!is_hint(instruction) &&
        (llvm_reads_memory(instruction) || llvm_writes_memory(instruction)))
      return false;
  return true;
}

// A long chain hides the cost of masks, and a test of memory may yet take a store onto its exit.
static bool tests_lanes_first(const Body *body, const Node *header) {
  return header->latch && header->latch->index == header->index + 1 && header->splits &&
         !header->latch->splits && has_exit(body, header, header) &&
         has_exit(body, header, header->latch) && only_computes(header->block) &&
         chain_cycles(body, header) < LONG_CHAIN;
}

// LLVM rotates a loop whose latch is no exit, so such a loop gets an empty one.
bool body_rotate_loops(PassContext *context, const Body *body) {
  bool changed = false;
  VEC_EACH (node, &body->nodes) {
    if (!tests_lanes_first(body, *node))
      continue;
    llvm_split_edge((*node)->latch->block, (*node)->block);
    changed = true;
  }
  if (changed)
    llvm_run_passes(context->host, body->function, "loop(loop-rotate)");
  return changed;
}

bool body_rewrite_exits(const Body *body, Builder *b) {
  bool changed = false;
  VEC_EACH (node, &body->nodes)
    changed |= split_exit(body, b, *node);
  return changed || move_store(body, b);
}
