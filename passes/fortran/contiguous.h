#ifndef PAGELANE_PASSES_FORTRAN_CONTIGUOUS_H
#define PAGELANE_PASSES_FORTRAN_CONTIGUOUS_H

#include "passes/pipeline.h"

// May add a copy of `function` to the end of the module.
void assume_contiguous(PassContext *context, Value function);
// Moves the fixed locals of the entry block to its start. Gives the instruction after them.
Value gather_locals(Value function);

#endif
