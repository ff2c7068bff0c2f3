// The operators of folds, and their calls.
#include "passes/vectorize/folds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char prefix[] = "__pagelane_vp_fold.";

static const struct {
  int opcode; // 0 if it takes an intrinsic
  const char *intrinsic, *across;
} operators[FOLD_CHOOSE] = {
    [FOLD_ADD] = {LLVMAdd, NULL, "llvm.vector.reduce.add"},
    [FOLD_MUL] = {LLVMMul, NULL, "llvm.vector.reduce.mul"},
    [FOLD_AND] = {LLVMAnd, NULL, "llvm.vector.reduce.and"},
    [FOLD_OR] = {LLVMOr, NULL, "llvm.vector.reduce.or"},
    [FOLD_XOR] = {LLVMXor, NULL, "llvm.vector.reduce.xor"},
    [FOLD_SMIN] = {0, "llvm.smin", "llvm.vector.reduce.smin"},
    [FOLD_SMAX] = {0, "llvm.smax", "llvm.vector.reduce.smax"},
    [FOLD_UMIN] = {0, "llvm.umin", "llvm.vector.reduce.umin"},
    [FOLD_UMAX] = {0, "llvm.umax", "llvm.vector.reduce.umax"},
    [FOLD_FADD] = {LLVMFAdd, NULL, "llvm.vector.reduce.fadd"},
    [FOLD_FMUL] = {LLVMFMul, NULL, "llvm.vector.reduce.fmul"},
    [FOLD_MINNUM] = {0, "llvm.minnum", "llvm.vector.reduce.fminimum"},
    [FOLD_MAXNUM] = {0, "llvm.maxnum", "llvm.vector.reduce.fmaximum"},
};

Fold fold_of_opcode(LLVMOpcode opcode) {
  for (Fold fold = 0; fold < FOLD_LAST; fold++)
    if (operators[fold].opcode == (int)opcode)
      return fold;
  return FOLD_LAST;
}

Fold fold_of_intrinsic(Value call) {
  for (Fold fold = 0; fold < FOLD_CHOOSE; fold++)
    if (operators[fold].intrinsic && ir_is_intrinsic(call, operators[fold].intrinsic))
      return fold;
  return FOLD_LAST;
}

static bool chooses_greater(Fold fold) { return (fold - FOLD_CHOOSE) & LLVMRealOGT; }

Value fold_identity(Fold fold, Type type) {
  switch (fold) {
  case FOLD_MUL:
    return ir_wrapped_int(type, 1);
  case FOLD_AND:
  case FOLD_UMIN:
    return LLVMConstAllOnes(type);
  case FOLD_SMIN:
  case FOLD_SMAX:
    return LLVMConstInt(type, (1ULL << (LLVMGetIntTypeWidth(type) - 1)) - (fold == FOLD_SMIN),
                        false);
  case FOLD_FADD:
    return LLVMConstReal(type, -0.0);
  case FOLD_FMUL:
    return LLVMConstReal(type, 1);
  case FOLD_MINNUM:
  case FOLD_MAXNUM:
    return LLVMConstReal(type, NAN);
  default:
    return fold < FOLD_CHOOSE ? LLVMConstNull(type)
                              : LLVMConstReal(type, chooses_greater(fold) ? -INFINITY : INFINITY);
  }
}

Value fold_build(Builder *b, Fold fold, Value variable, Value value) {
  if (fold == FOLD_LAST)
    return value;
  if (fold >= FOLD_CHOOSE) {
    LLVMRealPredicate takes = (LLVMRealPredicate)(fold - FOLD_CHOOSE);
    return build_select(b, LLVMBuildFCmp(b->llvm, takes, value, variable, ""), value, variable);
  }
  if (operators[fold].opcode)
    return LLVMBuildBinOp(b->llvm, (LLVMOpcode)operators[fold].opcode, variable, value, "");
  return build_intrinsic(b, operators[fold].intrinsic, TYPES(LLVMTypeOf(value)),
                         VALUES(variable, value));
}

Value fold_build_across(Builder *b, Fold fold, Value vector) {
  Type type = LLVMTypeOf(vector);
  if (fold >= FOLD_CHOOSE)
    fold = chooses_greater(fold) ? FOLD_MAXNUM : FOLD_MINNUM;
  if (fold != FOLD_FADD && fold != FOLD_FMUL)
    return build_intrinsic(b, operators[fold].across, TYPES(type), VALUES(vector));
  Value result = build_intrinsic(b, operators[fold].across, TYPES(type),
                                 VALUES(fold_identity(fold, LLVMGetElementType(type)), vector));
  LLVMSetFastMathFlags(result, LLVMFastMathAllowReassoc);
  return result;
}

// Gives the function that it calls.
static Value build_fold_call(Builder *b, Arena *arena, Fold fold, const char *suffix,
                             Value *arguments, int count) {
  enum { ONLY_ARGUMENT_MEMORY = 3 };
  char *type = LLVMPrintTypeToString(LLVMTypeOf(arguments[1]));
  const char *name = arena_format(arena, "%s%d.%s%s", prefix, fold, type, suffix);
  LLVMDisposeMessage(type);
  Value function = ir_callee(build_call(b, name, b->void_type, arguments, count));
  ir_add_attribute(function, "memory", ONLY_ARGUMENT_MEMORY);
  static const char *const attributes[] = {"nounwind", "willreturn", "nocallback", "nomerge"};
  for (int i = 0; i < COUNT_OF(attributes); i++)
    ir_add_attribute(function, attributes[i], 0);
  return function;
}

// One call, which all lanes reach together, keeps the order of the iterations.
void fold_build_call(Builder *b, Arena *arena, Fold fold, Value slot, Value value, Value written) {
  Value function = build_fold_call(b, arena, fold, "", VALUES(slot, value, written));
  ir_add_attribute(function, "noduplicate", 0);
}

void fold_build_element_call(Builder *b, Arena *arena, Fold fold, Value slot, Value value) {
  build_fold_call(b, arena, fold, ".element", VALUES(slot, value, ir_int(b->i1, -1)));
}

static bool is_fold_function(Value function) {
  return !strncmp(ir_name(function), prefix, strlen(prefix));
}

bool is_fold(Value instruction) {
  return ir_callee(instruction) && is_fold_function(ir_callee(instruction));
}

bool is_element_fold(Value instruction) {
  return is_fold(instruction) && !ir_has_attribute(ir_callee(instruction), "noduplicate");
}

Fold fold_called(Value call) {
  return (Fold)strtol(ir_name(ir_callee(call)) + strlen(prefix), NULL, 10);
}

static void lower_call(Builder *b, Value call) {
  Value slot = LLVMGetOperand(call, 0), value = LLVMGetOperand(call, 1);
  build_before(b, call);
  Value old = LLVMBuildLoad2(b->llvm, LLVMTypeOf(value), slot, "");
  Value updated = fold_build(b, fold_called(call), old, value);
  LLVMBuildStore(b->llvm, build_select(b, LLVMGetOperand(call, 2), updated, old), slot);
  LLVMInstructionEraseFromParent(call);
}

bool folds_finish(PassContext *context) {
  bool found = false;
  EACH_FUNCTION (function, context->module)
    if (is_fold_function(function)) {
      EACH_USE (use, function)
        lower_call(context->builder, LLVMGetUser(use));
      LLVMDeleteFunction(function);
      found = true;
    }
  return found;
}
