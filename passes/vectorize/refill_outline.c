// Probes and refilled chunks are a function of their own. So the queues take stack only while it
// runs, even in a caller that recurses, and its loops leave the plain steps their registers.
#include "passes/ir/utilities.h"
#include "passes/vectorize/refill.h"

#include <llvm-c/DebugInfo.h>

static void adopt_locals(Value function) {
  Value call = LLVMGetUser(LLVMGetFirstUse(function));
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    Value local = LLVMGetOperand(call, i);
    if (!ir_is_fixed_local(local) || LLVMGetNextUse(LLVMGetFirstUse(local)))
      continue;
    LLVMSetOperand(call, i, LLVMGetPoison(LLVMTypeOf(local)));
    LLVMInstructionSetDebugLoc(local, NULL);
    llvm_move_before(local, ir_first_in_function(function));
    LLVMReplaceAllUsesWith(LLVMGetParam(function, i), local);
  }
}

Value refill_outline(PassContext *context, Block first, Block end) {
  llvm_run_passes(context->host, LLVMGetBasicBlockParent(first), "sroa<preserve-cfg>");
  Blocks blocks = {0};
  for (Block block = first; block != end; block = LLVMGetNextBasicBlock(block))
    VEC_PUSH(context->arena, &blocks, block);
  if (!llvm_can_extract(blocks.items, blocks.count))
    return NULL;
  Value function = llvm_extract_function(blocks.items, blocks.count, "refill");
  ir_remove_attribute(function, "alwaysinline");
  ir_add_attribute(function, "noinline", 0);
  adopt_locals(function);
  return function;
}
