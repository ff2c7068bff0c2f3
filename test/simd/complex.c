// Complex arithmetic runs in vectors, and calls clang's helpers only in the lanes that need them.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
#include "Inputs/twins.h"

#include <complex.h>

KERNEL(escape_time) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    double complex c = __builtin_complex(d->real[i] / 40.0, d->real[i + 1] / 40.0), z = c;
    int count = 0;
    for (; count < 30 && creal(z * conj(z)) < 4; count++)
      z = z * z + c;
    d->out[i] = count;
  }
}

// Infinite operands make the plain formula give NaN, which the helpers put right.
KERNEL(infinite_operands) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float complex z = __builtin_complex(d->odd[i], d->odd[i + 1]);
    float complex w = __builtin_complex(d->real[i], d->real[i + 1]);
    z = d->ints[i] % 2 ? z * w : w / z; // expected-remark {{lane by lane}}
    d->out[i] = 2 * isnan(crealf(z)) + isnan(cimagf(z));
    d->real_out[i] = d->out[i] ? 0 : crealf(z);
  }
}
