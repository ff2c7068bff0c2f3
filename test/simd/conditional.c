// lastprivate(conditional:) gives the last assignment of this run, or leaves the variable alone.
// Clang's own code remembers earlier runs, so the reference has no directives.
// RUN: clang -DREFERENCE -c %s -o %t.reference.o
// RUN: pagelane-cc -O2 -fopenmp-simd -fverify-intermediate-code -Rpass=pagelane -Xclang -verify \
// RUN:   -c %s -o %t.o
// RUN: clang %t.reference.o %t.o -o %t && %t
#include "Inputs/twins.h"

KERNEL(rarely_assigned) {
  int at = -7;
  float value = 0.5F;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd lastprivate(conditional : at, value)
  for (int i = 0; i < n; i++) {
    if (steps(d->ints[i]) > 116)
      at = i;
    if (d->real[i] > 49)
      value = (float)i;
    else if (d->real[i] < -49)
      value = (float)-i;
  }
  d->results[0] = at;
  d->real_results[0] = value;
}

KERNEL(collapsed_and_repeated) {
  long at = -1;
  for (int round = 0; round < 3; round++) {
    // expected-remark@+1 {{vectorized loop}}
#pragma omp simd collapse(2) lastprivate(conditional : at)
    for (int row = 0; row < 3 - round; row++)
      for (int i = 0; i < n; i++)
        if (steps(d->ints[row * n + i]) > 116)
          at = 1000L * row + i;
    d->results[round] = at;
  }
}
