// Vectors whose length is known only at run time.
#ifndef PAGELANE_PASSES_VECTORIZE_SCALABLE_H
#define PAGELANE_PASSES_VECTORIZE_SCALABLE_H

#include "passes/vectorize/plan.h"

// 2,048 bits, the most that SVE allows, and 1,024 on RISC-V. Longer vectors get the scalar loop.
enum { MAX_VSCALE = 16 };

// Makes a plan for fixed vectors scalable, if the target and the body allow it. Gives `plan`.
const Plan *plan_scalable(PassContext *context, const Body *body, Plan *plan);
bool scalable_has_intrinsic(Value call);

#endif
