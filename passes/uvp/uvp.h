// Compiles the vectorizer's strips to instructions of the µVP. A function holds one loop of them:
//
//   if (__pagelane_vp_unit() && hi - lo > short)
//     for (i = lo; i != hi; i += n) {
//       n = __pagelane_vp_strip(hi - i, most);
//       scalable vectors, of which only llvm.vp.* accesses and reductions say that n lanes count
//     }
//   else the scalar loop
//
// This pass decides both calls. What it leaves is a call of UVP_ISSUE for each instruction.
#ifndef PAGELANE_PASSES_UVP_UVP_H
#define PAGELANE_PASSES_UVP_UVP_H

#include "passes/pipeline.h"

#define UVP_PASS "pagelane-uvp"
#define UNIT_MARKER "__pagelane_vp_unit"
#define STRIP_MARKER "__pagelane_vp_strip"
// Takes an instruction's two words and the scalar processor's value for it, and gives its answer.
#define UVP_ISSUE "__pagelane_uvp"

bool uvp_run(PassContext *context);
// Hands long copies to the unit, and writes the listing.
bool uvp_finish(PassContext *context);

#endif
