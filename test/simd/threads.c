// Loops that are also shared among threads.
// RUN: %S/Inputs/run-twins %s %t -fopenmp
#include "Inputs/twins.h"

KERNEL(shared_out) {
  long sum = 0;
  int last = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp parallel for simd reduction(+ : sum) lastprivate(last) num_threads(2)
  for (int i = 0; i < n; i++)
    sum += last = d->out[i] = steps(d->ints[i]);
  d->results[0] = sum;
  d->results[1] = last;
}

KERNEL(in_chunks) {
  float sum = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp parallel for simd collapse(2) reduction(+ : sum) schedule(dynamic, 37) num_threads(2)
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < n; j++)
      sum += (float)(steps(d->ints[j]) * i);
  d->real_results[0] = sum;
}

KERNEL(orphaned) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp for simd
  for (int i = 0; i < n; i++)
    d->out[i] = steps(d->ints[i]);
}
