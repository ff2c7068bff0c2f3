// Marks finished loops, so that LLVM's loop passes leave them as they are.
#include "passes/vectorize/outline.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMMetadataRef property_node(Builder *b, const char *name, Value value) {
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(b->context, name, strlen(name)),
                             value ? LLVMValueAsMetadata(value) : NULL};
  return LLVMMDNodeInContext2(b->context, parts, value ? 2 : 1);
}

static void seal_with(Builder *b, Block latch, LLVMMetadataRef unrolling) {
  LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(b->context, NULL, 0),
                             property_node(b, "llvm.loop.isvectorized", ir_int(b->i32, 1)),
                             unrolling};
  LLVMMetadataRef identity = LLVMMDNodeInContext2(b->context, parts, unrolling ? 3 : 2);
  LLVMMetadataReplaceAllUsesWith(parts[0], identity);
  LLVMSetMetadata(LLVMGetBasicBlockTerminator(latch), ir_metadata_kind(b->context, "llvm.loop"),
                  LLVMMetadataAsValue(b->context, identity));
}

void seal_loop(Builder *b, Block latch, bool allow_unrolling) {
  seal_with(b, latch, allow_unrolling ? NULL : property_node(b, "llvm.loop.unroll.disable", NULL));
}

void seal_loop_unrolled(Builder *b, Block latch, int count) {
  seal_with(b, latch, property_node(b, "llvm.loop.unroll.count", ir_int(b->i32, count)));
}

void keep_loop_scalar(PassContext *context, Value marker) {
  Flow *flow = flow_create(ir_function_of(marker));
  FlowLoop *loop = flow_loop_of(flow, LLVMGetInstructionParent(marker));
  if (loop && loop_latch(loop))
    seal_loop(context->builder, loop_latch(loop), true);
  flow_dispose(flow);
  LLVMInstructionEraseFromParent(marker);
}
