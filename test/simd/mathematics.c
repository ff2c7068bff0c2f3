// Plain C keeps libm's bits and errno.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
#include "Inputs/twins.h"

#include <errno.h>

KERNEL(roots) {
  errno = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->real_out[i] = sqrtf(d->real[i] + 49) + (float)steps(d->ints[i]);
  d->results[0] = errno;
}

KERNEL(inactive_roots) {
  errno = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (d->real[i] >= 0)
      d->real_out[i] = sqrtf(d->real[i]);
  d->results[0] = errno;
}

KERNEL(powers) {
  errno = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (d->ints[i] % 3)
      d->real_out[i] = expf(d->real[i] * 1.8F); // expected-remark {{lane by lane}}

  d->results[0] = errno;
}
