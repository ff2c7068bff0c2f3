// Flang leaves it to the code generator to fuse a product with a sum, and clang says so in the IR.
// The model counts the IR, so for it a Fortran loop would take longer than the same loop in C.
#include "passes/fortran/fusion.h"

#include "passes/ir/utilities.h"

static void fuse(Builder *b, Value sum, int side) {
  Value product = LLVMGetOperand(sum, side);
  Value operands[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1),
                      LLVMGetOperand(sum, !side)};
  build_before(b, sum);
  if (ir_opcode(sum) == LLVMFSub)
    operands[side ? 0 : 2] = LLVMBuildFNeg(b->llvm, operands[side ? 0 : 2], "");
  Value fused =
      build_intrinsic(b, "llvm.fmuladd", TYPES(LLVMTypeOf(sum)), operands, COUNT_OF(operands));
  llvm_copy_flags(fused, sum);
  ir_replace(sum, fused);
  LLVMInstructionEraseFromParent(product);
}

void fuse_products(Builder *b, Value function) {
  EACH_FUNCTION_INSTRUCTION (sum, function)
    if (ir_opcode(sum) == LLVMFAdd || ir_opcode(sum) == LLVMFSub) {
      int side = !is_fused_product(LLVMGetOperand(sum, 0));
      if (is_fused_product(LLVMGetOperand(sum, side)))
        fuse(b, sum, side);
    }
}
