// Reductions into arrays lose no update where lanes meet at one element.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
// RUN: %S/Inputs/run-twins %s %t -fopenmp
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fopenmp-simd -S -emit-llvm %s -o - | FileCheck %s
#include "Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @fixed_elements(
// CHECK: @llvm.vector.reduce.add
KERNEL(fixed_elements) {
  long *sums = d->results;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : sums[2 : 3])
  for (int i = 0; i < n; i++) {
    sums[2] += steps(d->ints[i]);
    if (d->real[i] > 0)
      sums[3] -= d->ints[i];
    sums[4]++;
    sums[4] += 2;
  }
}

KERNEL(chosen_by_lane) {
  int length = 2 + abs(n) % 7;
  uint8_t *counts = (uint8_t *)d->out;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : counts[ : length])
  for (int i = 0; i < n; i++)
    counts[steps(d->ints[i]) % length] += 3;
}

KERNEL(unrolled_inner_loop) {
  double *sums = d->real_results;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : sums[ : 4])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 4; j++)
      if (d->ints[i] > 33 * j)
        sums[j] += d->real[i] * 2;
}

KERNEL(divergent_inner_loop) {
  int *bits = d->out;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(^ : bits[ : 100])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d->ints[i]; j++)
      bits[j] ^= i + j;
}

// Clang alone vectorizes these two as if each lane had a copy.
// CHECK-LABEL: define {{.*}} @histogram(
// CHECK-NOT: <8 x i32>
// CHECK: ret void
KERNEL(histogram) {
  int *counts = d->out;
  // expected-remark@+1 {{does little but update an array}}
#pragma omp simd reduction(+ : counts[ : 4])
  for (int i = 0; i < n; i++)
    counts[d->ints[i] & 3] += i;
}

KERNEL(maxima) {
  int *highest = d->out;
  // expected-remark@+1 {{copy of an array}}
#pragma omp simd reduction(max : highest[ : 4])
  for (int i = 0; i < n; i++)
    if (d->ints[i] > highest[i / 3 & 3])
      highest[i / 3 & 3] = d->ints[i];
}
