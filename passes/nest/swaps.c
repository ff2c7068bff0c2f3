// Unrolls a time loop that swaps its arrays, so that each statement has arrays of its own:
//
//   for (t...) { step(u, v); swap(u, v); }    =>    for (t += 2) { step(u, v); step(v, u); }
#include "passes/nest/nest.h"
#include "passes/stage/stage.h"
#include "support/map.h"

enum { MAX_PERIOD = 3, MAX_UNROLLED = 4 };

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

static bool unroll_one(PassHost *host, Value function, Map *tried, Arena *arena) {
  Evolution *evolution = evolution_create(host, function);
  bool is_unrolled = false;
  EACH_BLOCK (block, function) {
    FlowLoop *loop = evolution_loop_of(evolution, block);
    if (!loop || loop_header(loop) != block || loop_is_innermost(loop) ||
        !loop_is_simplified(loop) || map_get(tried, block) || period_of(loop) == 1 ||
        loop_has_property(loop, STAGE_OFF_PROPERTY) || loop_has_unroll_hint(loop) ||
        !evolution_exact_repeats(evolution, loop) || nest_glance(loop).reason)
      continue;
    map_put(arena, tried, block, block);
    evolution_unroll(evolution, host, loop, period_of(loop));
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
  while (count < MAX_UNROLLED && may_swap(function) &&
         unroll_one(context->host, function, &tried, context->arena))
    count++;
  return count;
}
