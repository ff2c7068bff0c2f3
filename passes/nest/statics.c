// Makes constants of the static variables that nothing changes.
#include "passes/nest/nest.h"

static bool is_only_read(Value pointer, bool (*is_reader)(Value user, Value pointer)) {
  EACH_USE (use, pointer) {
    Value user = LLVMGetUser(use);
    if (is_offset(user)         ? !is_only_read(user, is_reader)
        : LLVMIsALoadInst(user) ? !is_plain_access(user)
                                : !is_reader || !is_reader(user, pointer))
      return false;
  }
  return true;
}

void mark_if_unchanged(Value object, bool (*is_reader)(Value user, Value pointer)) {
  if (LLVMIsAGlobalVariable(object) && LLVMGetLinkage(object) == LLVMInternalLinkage &&
      !LLVMIsGlobalConstant(object) && !LLVMIsExternallyInitialized(object) &&
      is_only_read(object, is_reader))
    LLVMSetGlobalConstant(object, true);
}

// LLVM would find that such a variable is a constant, but not once a nest's check has its address.
void mark_unchanged_statics(Value function) {
  EACH_FUNCTION_INSTRUCTION (load, function) {
    if (LLVMIsALoadInst(load))
      mark_if_unchanged(without_offsets(LLVMGetOperand(load, 0)), NULL);
  }
}
