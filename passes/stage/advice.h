// Errors and warnings about where directives stand, found on the frontend's IR so that they are the
// same in every language and at every -O level.
#ifndef PAGELANE_PASSES_STAGE_ADVICE_H
#define PAGELANE_PASSES_STAGE_ADVICE_H

#include "passes/ir/flow.h"
#include "passes/stage/markers.h"
#include "passes/stage/stage.h"

void advise_on_placement(Arena *arena, Flow *flow, const Region *region);
// Constant sizes that overflow the chip, alone or with the windows that are open around them.
// Gives false if there are any.
bool advise_on_space(PassContext *context, Flow *flow, const Regions *regions);
// The most that so many buffers take, saturating; 0 unless the sizes are constants.
int64_t window_constant_bytes(Value begin, int buffers);
// Whether `instruction` is a load or store that plainly refers to the array of the region.
bool region_is_named_by(const Region *region, Value instruction);

#endif
