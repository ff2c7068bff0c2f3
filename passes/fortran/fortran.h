// Brings flang's IR into the forms that the other passes know from clang's.
#ifndef PAGELANE_PASSES_FORTRAN_FORTRAN_H
#define PAGELANE_PASSES_FORTRAN_FORTRAN_H

#include "passes/pipeline.h"

#define FORTRAN_PASS "pagelane-fortran"

// Comes first: turns the calls of runtime/fortran/ into markers and page intrinsics.
bool fortran_open(PassContext *context);

// For a pass that is about to read loops, and undoes this if it then leaves them alone. Each does
// nothing in another language.
// Says with `llvm.expect` that the elements of a pointer's array are adjacent.
void fortran_expect_contiguous(PassContext *context, Value function);
// Takes descriptors and scalars out of memory for as long as a nest runs; SROA must follow.
void fortran_localize(PassContext *context, Value function);
// Has each DO loop test its counter against its last value, once scalars are in registers.
void fortran_test_counters(PassContext *context, Value function);
// Uses such a counter itself where its variable is widened, as LLVM would cut it to 32 bits.
void fortran_widen_counters(PassContext *context, Value function);

// Comes last: removes the debug information that only the passes wanted.
bool fortran_finish(PassContext *context);

#endif
