#include "passes/fortran/lanes.h"

#include "passes/fortran/contiguous.h"
#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"

bool fortran_has_lanes(Value function, bool are_concurrent) {
  unsigned kind = ir_metadata_kind(LLVMGetValueContext(function), "llvm.loop");
  bool has_properties = false, found = false;
  EACH_BLOCK (block, function)
    has_properties |= LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), kind) != NULL;
  Flow *flow = has_properties ? flow_create(function) : NULL;
  for (Block block = flow ? LLVMGetFirstBasicBlock(function) : NULL; block && !found;
       block = LLVMGetNextBasicBlock(block)) {
    FlowLoop *loop = flow_loop_of(flow, block);
    found = loop && loop_header(loop) == block &&
            loop_has_property(loop,
                              are_concurrent ? CONCURRENT_PROPERTY : "llvm.loop.vectorize.enable");
  }
  flow_dispose(flow);
  return found;
}

void count_in_local(Builder *b, Value phi, const Values *privates) {
  Value start = gather_locals(ir_function_of(phi));
  build_before(b, start);
  Type type = LLVMTypeOf(phi);
  Value variable = LLVMBuildAlloca(b->llvm, type, "");
  VEC_EACH (local, privates)
    llvm_move_before(*local, start);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    build_before(b, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
    LLVMBuildStore(b->llvm, LLVMGetIncomingValue(phi, i), variable);
  }
  while (LLVMGetFirstUse(phi)) {
    Value user = LLVMGetUser(LLVMGetFirstUse(phi));
    build_before(b, user);
    ir_replace_operand(user, phi, LLVMBuildLoad2(b->llvm, type, variable, ""));
  }
  LLVMInstructionEraseFromParent(phi);
}

bool is_used_only_in(FlowLoop *loop, Value local) {
  EACH_USE (use, local)
    if (!loop_defines(loop, LLVMGetUser(use)))
      return false;
  return LLVMGetFirstUse(local);
}
