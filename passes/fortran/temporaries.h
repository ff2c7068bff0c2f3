#ifndef PAGELANE_PASSES_FORTRAN_TEMPORARIES_H
#define PAGELANE_PASSES_FORTRAN_TEMPORARIES_H

#include "passes/pipeline.h"

void stack_temporaries(PassContext *context, Value function);

// Such a local hands nothing from one iteration to another of a loop that alone uses it.
void mark_private(Value local);
bool is_marked_private(Value local);

#endif
