// Ordered regions and atomic updates keep a loop from us, also where clang drops them from IR.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd -Wno-pass-failed
// RUN: %S/Inputs/run-twins %s %t -fopenmp -Wno-pass-failed
#include "Inputs/twins.h"

KERNEL(in_order) {
  int *volatile hidden = d->ints + 1;
  int *next = hidden;
  // expected-remark@+1 {{ordered region}}
#pragma omp simd simdlen(4)
  for (int i = 0; i < n; i++) {
#pragma omp ordered simd
    next[i] = 1 + steps(d->ints[i]);
  }
}

KERNEL(atomic_counts) {
  // expected-remark@+1 {{atomic}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d->ints[i] % 4; j++) {
#pragma omp atomic
      d->out[i + j]++;
    }
}
