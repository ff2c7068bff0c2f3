// The mathematical functions of parallel code, which give the same bits at every width.
//
// The frontend calls libm's NAME as __pagelane_math_NAME, or as __pagelane_math_unfused_NAME for
// the bits of a machine without fused multiply-add. LLVM knows neither name, so it folds nothing.
#ifndef PAGELANE_PASSES_VECTORIZE_MATHEMATICS_H
#define PAGELANE_PASSES_VECTORIZE_MATHEMATICS_H

#include "passes/vectorize/plan.h"

enum { MATHEMATICS_MAX_ARGUMENTS = 3 };

// Turns exact functions into intrinsics, and hands those that SLEEF lacks to libm.
bool mathematics_prepare(PassContext *context);
// Whether `instruction` calls one of the rest.
bool mathematics_is_call(Value instruction);
// Calls SLEEF's version of `call` on scalars, or on vectors that fill a register.
Value mathematics_build(Builder *b, Arena *arena, const VectorUnit *unit, Value call,
                        Value *arguments);
// Hands the calls that are left to SLEEF's scalar functions.
bool mathematics_finish(PassContext *context);

#endif
