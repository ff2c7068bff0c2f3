// Gives Fortran's parallel loops the form of clang's simd loops: see passes/simd/recognize.c.
#ifndef PAGELANE_PASSES_FORTRAN_LANES_H
#define PAGELANE_PASSES_FORTRAN_LANES_H

#include "passes/ir/flow.h"
#include "passes/pipeline.h"

// Properties of loops. That of a `do concurrent` is on the loop of its last index.
#define FORTRAN_SIMD_PROPERTY "pagelane.fortran.simd"
#define CONCURRENT_PROPERTY "pagelane.fortran.concurrent"
enum { CONCURRENT_MARKED = 1, CONCURRENT_READY };

bool fortran_has_lanes(Value function, bool are_concurrent);
void fortran_open_simd_loops(PassContext *context, Value function);
void fortran_open_concurrent_loops(PassContext *context, Value function);

// Moves the count of iterations from `phi`, which starts at 0, to a new local. The locals in
// `privates` come to stand after that, as clang's copies for clauses do.
void count_in_local(Builder *b, Value phi, const Values *privates);
// Whether `local` is used in the loop, and nowhere else.
bool is_used_only_in(FlowLoop *loop, Value local);

#endif
