// The C library's mathematics in simd loops. It keeps libm's bits and errno, unless the user's
// flags allow a vector library.
#ifndef PAGELANE_PASSES_VECTORIZE_LIBM_H
#define PAGELANE_PASSES_VECTORIZE_LIBM_H

#include "passes/vectorize/plan.h"

// A function on whole vectors that stands for a scalar call.
typedef struct Variant {
  const char *name; // NULL if there is none
  int lanes;
} Variant;

// Notes on each call what -fveclib offers, calls sqrt only where it has to set errno, and
// makes the calls of complex arithmetic fit for lanes.
void libm_prepare(PassContext *context, Value function);
// What glibc's vector library calls `call`, if -ffast-math lets that serve it; else NULL.
const char *libm_glibc_name(Value call);
// The variant that suits the plan best.
Variant libm_variant(const Body *body, const Plan *plan, Value call);

#endif
