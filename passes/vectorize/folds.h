// A fold combines what the iterations of a VP loop give into one variable. The body ends with
//
//   __pagelane_vp_fold.OPERATOR.TYPE(&variable, value, written)
//
// which means `if (written) variable = variable OPERATOR value`.
#ifndef PAGELANE_PASSES_VECTORIZE_FOLDS_H
#define PAGELANE_PASSES_VECTORIZE_FOLDS_H

#include "passes/pipeline.h"

typedef enum Fold {
  FOLD_ADD,
  FOLD_MUL,
  FOLD_AND,
  FOLD_OR,
  FOLD_XOR,
  FOLD_SMIN,
  FOLD_SMAX,
  FOLD_UMIN,
  FOLD_UMAX,
  FOLD_FADD,
  FOLD_FMUL,
  // The rest give what the scalar loop does, which depends on the order.
  FOLD_LAST,
  FOLD_MINNUM,
  FOLD_MAXNUM,
  FOLD_CHOOSE, // plus the LLVMRealPredicate on (value, variable) under which it takes the value
} Fold;

static inline bool fold_keeps_order(Fold fold) { return fold >= FOLD_LAST; }
// Both give FOLD_LAST if there is none.
Fold fold_of_opcode(LLVMOpcode opcode);
Fold fold_of_intrinsic(Value call);
Value fold_identity(Fold fold, Type type);
// On scalars or vectors.
Value fold_build(Builder *b, Fold fold, Value variable, Value value);
// Combines the lanes of `vector`. A floating-point minimum or maximum is NaN if any lane is.
Value fold_build_across(Builder *b, Fold fold, Value vector);
// The same for the lanes of a strip that `mask` has, beginning with `start` unless that is NULL.
Value fold_build_strip(Builder *b, Fold fold, Value start, Value vector, Value mask, Value length);

void fold_build_call(Builder *b, Arena *arena, Fold fold, Value slot, Value value, Value written);
// For an element of an array. Its order is free, so LLVM may copy the call, as in unrolling.
void fold_build_element_call(Builder *b, Arena *arena, Fold fold, Value slot, Value value);
bool is_fold(Value instruction);
bool is_element_fold(Value instruction);
Fold fold_called(Value call);
// Turns the calls that vector code has not replaced into scalar code.
bool folds_finish(PassContext *context);

#endif
