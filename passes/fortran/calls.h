// The calls of the interfaces in runtime/fortran/.
#ifndef PAGELANE_PASSES_FORTRAN_CALLS_H
#define PAGELANE_PASSES_FORTRAN_CALLS_H

#include "passes/pipeline.h"

#define FORTRAN_PREFIX "__pagelane_fortran_"
#define CONCURRENT_CALL FORTRAN_PREFIX "concurrent"

// directives.c: whether `function` had any.
bool lower_directives(PassContext *context, Value function);
// functions.c
void lower_scm_functions(PassContext *context);
// concurrent.c: turns the calls into a property of their loops.
void mark_concurrent_loops(Value function);
// blocks.c
void drop_marker_blocks(Value function);

#endif
