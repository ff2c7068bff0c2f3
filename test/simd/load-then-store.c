// A masked load stays ahead of a store to the same place, though its value is blended behind that.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
#include "Inputs/twins.h"

KERNEL(take_and_clear) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int taken = i;
    if (d->real[i] > 0) {
      taken = d->ints[i];
      d->ints[i] = 0;
    }
    d->out[i] = taken;
  }
}
