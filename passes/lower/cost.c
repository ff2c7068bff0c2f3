// What an instruction costs on the model: one operation for each lane, except for what a real
// processor gets free.
#include "passes/lower/cost.h"

#include <sys/param.h>

static const char *const without_code[] = {
    "llvm.lifetime.start", "llvm.lifetime.end", "llvm.assume", "llvm.donothing",
    "llvm.invariant.start", "llvm.invariant.end", "llvm.sideeffect", "llvm.fake.use",
    "llvm.experimental.noalias.scope.decl", "llvm.threadlocal.address",
    // The runtime counts these by their accesses.
    "llvm.memcpy", "llvm.memmove", "llvm.memset", "llvm.memcpy.inline", "llvm.memset.inline"};

Value access_address(Value instruction) {
  switch (ir_opcode(instruction)) {
  case LLVMLoad:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return LLVMGetOperand(instruction, 0);
  case LLVMStore:
    return LLVMGetOperand(instruction, 1);
  default:
    return NULL;
  }
}

static int type_lanes(Type type) {
  return ir_is_kind(type, LLVMVectorTypeKind) ? (int)LLVMGetVectorSize(type) : 1;
}

static int lanes(Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  Value callee = ir_callee(instruction);
  if (opcode == LLVMExtractElement || opcode == LLVMInsertElement ||
      LLVMIsATerminatorInst(instruction) ||
      (opcode == LLVMCall && !(callee && LLVMGetIntrinsicID(callee))))
    return 1;
  int most = type_lanes(LLVMTypeOf(instruction));
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    most = MAX(most, type_lanes(LLVMTypeOf(LLVMGetOperand(instruction, i))));
  return most;
}

static int variable_indices(Value element) {
  int count = 0;
  for (int i = 1; i < LLVMGetNumOperands(element); i++)
    count += !LLVMIsConstant(LLVMGetOperand(element, i));
  return count;
}

// An access adds a base, one scaled index and a constant by itself.
static bool folds_into_accesses(Value element) {
  EACH_USE (use, element) {
    Value user = LLVMGetUser(use);
    bool is_address = access_address(user) == element &&
                      !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == element);
    if (!is_address &&
        !(LLVMIsAGetElementPtrInst(user) && !variable_indices(user) && folds_into_accesses(user)))
      return false;
  }
  return true;
}

// The `+ 1` of `a[i + 1]`.
static bool is_displacement(Value sum) {
  if (!LLVMIsAConstantInt(LLVMGetOperand(sum, 1)) ||
      (ir_opcode(sum) == LLVMOr && !LLVMGetIsDisjoint(sum)))
    return false;
  EACH_USE (use, sum)
    if (!LLVMIsAGetElementPtrInst(LLVMGetUser(use)) || !folds_into_accesses(LLVMGetUser(use)))
      return false;
  return true;
}

static bool is_without_code(Value call) {
  for (int i = 0; i < COUNT_OF(without_code); i++)
    if (ir_is_intrinsic(call, without_code[i]))
      return true;
  return false;
}

static bool is_free(Value instruction) {
  switch (ir_opcode(instruction)) {
  case LLVMPHI:
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMTrunc:
  case LLVMFreeze:
  case LLVMUnreachable:
    return true;
  case LLVMAlloca:
    return LLVMIsConstant(LLVMGetOperand(instruction, 0));
  case LLVMZExt:
  case LLVMSExt: {
    Value narrow = LLVMGetOperand(instruction, 0);
    return LLVMIsALoadInst(narrow) && ir_only_user(narrow);
  }
  case LLVMICmp:
  case LLVMFCmp:
    return LLVMIsABranchInst(ir_only_user(instruction));
  case LLVMAdd:
  case LLVMOr:
    return is_displacement(instruction);
  case LLVMCall:
    return is_without_code(instruction);
  default:
    return false;
  }
}

static int cost_operations(Value instruction) {
  if (!LLVMIsAGetElementPtrInst(instruction))
    return is_free(instruction) ? 0 : lanes(instruction);
  int additions = MAX(variable_indices(instruction), 1);
  return (additions - folds_into_accesses(instruction)) * lanes(instruction);
}

int cost_flops(Value instruction) {
  switch (ir_opcode(instruction)) {
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFRem:
    return lanes(instruction);
  default:
    if (ir_is_intrinsic(instruction, "llvm.fmuladd") || ir_is_intrinsic(instruction, "llvm.fma"))
      return 2 * lanes(instruction);
    if (ir_is_intrinsic(instruction, "llvm.sqrt") ||
        ir_is_intrinsic(instruction, "llvm.vector.reduce.fadd") ||
        ir_is_intrinsic(instruction, "llvm.vector.reduce.fmul"))
      return lanes(instruction);
    return 0;
  }
}

// Each flop of a multiply-add takes the extra time of floating point.
int cost_cycles(const Figures *figures, Value instruction) {
  int64_t extra = figures->processor.floating - figures->processor.operation;
  int operations = cost_operations(instruction), flops = cost_flops(instruction);
  return (int)MAX(operations * figures->processor.operation + flops * extra, operations);
}
