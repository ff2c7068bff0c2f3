// Unrolls a time loop that swaps its arrays, so that each statement has arrays of its own:
//
//   for (t...) { step(u, v); swap(u, v); }    =>    for (t += 2) { step(u, v); step(v, u); }
//
// A copy stays as it was written, for sizes that are too small to stage. Until staging ends, a
// branch on a marker keeps it alive.
#include "passes/ir/utilities.h"
#include "passes/ir/versions.h"
#include "passes/nest/nest.h"
#include "passes/stage/stage.h"
#include "support/map.h"

enum { MAX_PERIOD = 3, MAX_UNROLLED = 4 };
static const char marker[] = "__pagelane_is_unrolled";

// The iterations after which the header's pointers are all back in place; 1 if they never move.
static int period_of(FlowLoop *loop) {
  int period = 1;
  EACH_PHI (phi, loop_header(loop)) {
    Value value = phi;
    for (int steps = 1; steps <= MAX_PERIOD && ir_is_kind(LLVMTypeOf(phi), LLVMPointerTypeKind);
         steps++) {
      value = ir_incoming(value, loop_latch(loop));
      if (!LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != loop_header(loop))
        break;
      if (value == phi) {
        period = steps > period ? steps : period;
        break;
      }
    }
  }
  return period;
}

// Gives new analyses.
static Evolution *keep_copy(PassContext *context, Evolution *evolution, FlowLoop *loop) {
  Builder *b = context->builder;
  Block header = loop_header(loop);
  Value entry = LLVMGetBasicBlockTerminator(loop_preheader(loop));
  loop_set_property(loop, STAGE_OFF_PROPERTY, 1);
  Block copy = copy_loop(context->arena, context->builder, evolution, loop, &(Map){0});
  loop_set_property(loop, STAGE_OFF_PROPERTY, 0);
  build_before(b, entry);
  LLVMBuildCondBr(b->llvm, build_call(b, marker, b->i1, NULL, 0), header, copy);
  LLVMInstructionEraseFromParent(entry);
  evolution_dispose(evolution);
  return evolution_create(context->host, LLVMGetBasicBlockParent(header));
}

static bool unroll_one(PassContext *context, Value function, Map *tried) {
  Evolution *evolution = evolution_create(context->host, function);
  bool is_unrolled = false;
  EACH_BLOCK (block, function) {
    FlowLoop *loop = evolution_loop_of(evolution, block);
    if (!loop || loop_header(loop) != block || loop_is_innermost(loop) ||
        !loop_is_simplified(loop) || map_get(tried, block) || period_of(loop) == 1 ||
        loop_has_property(loop, STAGE_OFF_PROPERTY) || loop_has_unroll_hint(loop) ||
        !evolution_exact_repeats(evolution, loop) || nest_glance(loop).reason)
      continue;
    map_put(context->arena, tried, block, block);
    // The marker would spoil a nest around it.
    if (loop_can_copy(loop) && (!loop_parent(loop) || nest_glance(loop_parent(loop)).reason))
      evolution = keep_copy(context, evolution, loop);
    loop = evolution_loop_of(evolution, block);
    evolution_unroll(evolution, context->host, loop, period_of(loop));
    is_unrolled = true;
    break;
  }
  evolution_dispose(evolution);
  return is_unrolled;
}

static bool may_swap(Value function) {
  EACH_BLOCK (block, function)
    EACH_PHI (phi, block)
      for (unsigned i = 0;
           ir_is_kind(LLVMTypeOf(phi), LLVMPointerTypeKind) && i < LLVMCountIncoming(phi); i++) {
        Value other = LLVMGetIncomingValue(phi, i);
        if (LLVMIsAPHINode(other) && other != phi && LLVMGetInstructionParent(other) == block)
          return true;
      }
  return false;
}

bool nest_unroll_swaps(PassContext *context, Value function) {
  Map tried = {0};
  int count = 0;
  while (count < MAX_UNROLLED && may_swap(function) && unroll_one(context, function, &tried))
    count++;
  return count;
}

Block nest_before_unrolling(const Nest *nest) {
  for (Block block = nest->preheader;;) {
    EACH_INSTRUCTION (instruction, block)
      if (!is_hint(instruction) && llvm_has_side_effects(instruction))
        return NULL;
    Blocks above = ir_predecessors(nest->arena, block);
    if (above.count != 1)
      return NULL;
    Value branch = LLVMGetBasicBlockTerminator(above.items[0]);
    if (LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
        ir_calls_prefix(LLVMGetCondition(branch), marker)) {
      Block copy = LLVMGetSuccessor(branch, 1);
      return copy == block || LLVMIsAPHINode(LLVMGetFirstInstruction(copy)) ? NULL : copy;
    }
    block = above.items[0];
  }
}

void nest_settle_swaps(PassContext *context) {
  Values calls = ir_calls_of(context->arena, context->module, marker);
  VEC_EACH (call, &calls)
    ir_replace(*call, ir_int(context->builder->i1, -1));
  ir_drop_unused_declaration(context->module, marker);
}
