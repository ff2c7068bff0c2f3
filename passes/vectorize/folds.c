// The operators of folds, and their calls.
#include "passes/vectorize/folds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char prefix[] = "__pagelane_vp_fold.";

static const struct {
  int opcode; // 0 if it takes an intrinsic
  const char *intrinsic, *across;
} operators[FOLD_CHOOSE] = {
    [FOLD_ADD] = {LLVMAdd, NULL, "add"},
    [FOLD_MUL] = {LLVMMul, NULL, "mul"},
    [FOLD_AND] = {LLVMAnd, NULL, "and"},
    [FOLD_OR] = {LLVMOr, NULL, "or"},
    [FOLD_XOR] = {LLVMXor, NULL, "xor"},
    [FOLD_SMIN] = {0, "llvm.smin", "smin"},
    [FOLD_SMAX] = {0, "llvm.smax", "smax"},
    [FOLD_UMIN] = {0, "llvm.umin", "umin"},
    [FOLD_UMAX] = {0, "llvm.umax", "umax"},
    [FOLD_FADD] = {LLVMFAdd, NULL, "fadd"},
    [FOLD_FMUL] = {LLVMFMul, NULL, "fmul"},
    [FOLD_MINNUM] = {0, "llvm.minnum", "fminimum"},
    [FOLD_MAXNUM] = {0, "llvm.maxnum", "fmaximum"},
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

static Value build_reduction(Builder *b, const char *family, Fold fold, Value vector,
                             Value *arguments, int count) {
  char name[64];
  snprintf(name, sizeof name, "llvm.%s.reduce.%s", family, operators[fold].across);
  Value result = build_intrinsic(b, name, TYPES(LLVMTypeOf(vector)), arguments, count);
  if (fold == FOLD_FADD || fold == FOLD_FMUL)
    LLVMSetFastMathFlags(result, LLVMFastMathAllowReassoc);
  return result;
}

static Fold without_choice(Fold fold) {
  return fold < FOLD_CHOOSE ? fold : chooses_greater(fold) ? FOLD_MAXNUM : FOLD_MINNUM;
}

Value fold_build_across(Builder *b, Fold fold, Value vector) {
  fold = without_choice(fold);
  if (fold != FOLD_FADD && fold != FOLD_FMUL)
    return build_reduction(b, "vector", fold, vector, VALUES(vector));
  Value identity = fold_identity(fold, LLVMGetElementType(LLVMTypeOf(vector)));
  return build_reduction(b, "vector", fold, vector, VALUES(identity, vector));
}

Value fold_build_strip(Builder *b, Fold fold, Value start, Value vector, Value mask, Value length) {
  Type type = LLVMGetElementType(LLVMTypeOf(vector));
  fold = without_choice(fold);
  if (!start)
    start = fold < FOLD_LAST ? fold_identity(fold, type)
                             : LLVMConstReal(type, fold == FOLD_MAXNUM ? -INFINITY : INFINITY);
  return build_reduction(b, "vp", fold, vector, VALUES(start, vector, mask, length));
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
