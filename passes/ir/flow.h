// Dominators and natural loops of a function: LLVM's analyses, wrapped in plugin/passes/.
#ifndef PAGELANE_PASSES_IR_FLOW_H
#define PAGELANE_PASSES_IR_FLOW_H

#include "passes/ir/ir.h"

// A snapshot, which goes stale when the function's branches change.
typedef struct Flow Flow;
// An llvm::Loop, owned by its Flow.
typedef struct FlowLoop FlowLoop;

Flow *flow_create(Value function);
void flow_dispose(Flow *flow);

bool flow_dominates(Flow *flow, Block above, Block below);
// NULL for the entry and for unreachable blocks.
Block flow_immediate_dominator(Flow *flow, Block block);
// The innermost loop around `block`, or NULL.
FlowLoop *flow_loop_of(Flow *flow, Block block);

// Each gives NULL where the loop has none, or more than one.
FlowLoop *loop_parent(FlowLoop *loop);
Block loop_header(FlowLoop *loop);
Block loop_preheader(FlowLoop *loop);
Block loop_latch(FlowLoop *loop);
bool loop_contains(FlowLoop *loop, Block block);

static inline bool loop_defines(FlowLoop *loop, Value value) {
  return LLVMIsAInstruction(value) && loop_contains(loop, LLVMGetInstructionParent(value));
}

static inline FlowLoop *loop_outermost(FlowLoop *loop) {
  while (loop && loop_parent(loop))
    loop = loop_parent(loop);
  return loop;
}

#endif
