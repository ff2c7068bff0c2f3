// Flang saves and restores the stack around each BLOCK, those of pagelane-fc included. That would
// count as freeing the arrays of all windows, and keep any nest from being read.
#include "passes/fortran/calls.h"

// Blocks are in the order of the source, so whatever runs between the two also lies between them.
static Value needless_restore(Value save) {
  Value restore = ir_only_user(save), at = save;
  while (restore && at && at != restore && !LLVMIsAAllocaInst(at))
    at = ir_next_in_function(at);
  return at == restore && ir_is_intrinsic(restore, "llvm.stackrestore") ? restore : NULL;
}

void drop_marker_blocks(Value function) {
  for (Value at = ir_first_in_function(function), next; at; at = next) {
    Value restore = ir_is_intrinsic(at, "llvm.stacksave") ? needless_restore(at) : NULL;
    if (restore)
      LLVMInstructionEraseFromParent(restore);
    next = ir_next_in_function(at);
    if (restore)
      LLVMInstructionEraseFromParent(at);
  }
}
