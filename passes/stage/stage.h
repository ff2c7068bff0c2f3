// pagelane-stage, which turns the marker calls of scm directives into windows and page transfers.
#ifndef PAGELANE_PASSES_STAGE_STAGE_H
#define PAGELANE_PASSES_STAGE_STAGE_H

#include "passes/pipeline.h"

#define STAGE_PASS "pagelane-stage"

// Properties in the `llvm.loop` metadata of the nest after `tile` and `off`. The first is followed
// by the depth of the loop whose size it gives, 0 being outermost.
#define STAGE_TILE_PROPERTY "pagelane.tile."
#define STAGE_OFF_PROPERTY "pagelane.stage.off"

// On the frontend's IR: reports misplaced directives and ends each region on its ways out.
bool stage_check(PassContext *context);
// After scalar optimization: builds the windows.
bool stage_windows(PassContext *context);
// After all optimization: reports each function's peak use of the chip, and on a port its
// overflows.
bool stage_peaks(PassContext *context);

#endif
