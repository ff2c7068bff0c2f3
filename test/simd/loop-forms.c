// Every canonical loop form, collapsed nests, and the clauses that set the width.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
#include "Inputs/twins.h"

KERNEL(plain) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(down) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = n; i >= 0; i--)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(by_three) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (long i = 5; i <= n; i += 3)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(by_variable) {
  int step = 1 + d->ints[0] % 4;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = n; i > 2; i -= step)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(unsigned_counter) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (unsigned i = 1; i < n + 1U; i++)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(byte_counter) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (uint8_t i = 3; i < (uint8_t)n; i++)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(pointer_counter) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int *p = d->ints; p != d->ints + (n + 1); p++)
    *p = steps(*p);
}

KERNEL(collapsed) {
  int rows = n % 5, sum = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd collapse(2) reduction(+ : sum)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++)
      sum += d->out[i * n + j] = steps(d->ints[j]) + i;
  d->results[0] = sum;
}

KERNEL(collapsed_thrice) {
  int i = 0, j = 0, k = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd collapse(3)
  for (i = 0; i < 2; i++)
    for (j = n % 3; j >= 0; j--)
      for (k = 0; k < n; k += 2)
        d->out[(3 * i + j) * 150 + k / 2] = steps(d->ints[k] + j);
  d->results[0] = i;
  d->results[1] = j;
  d->results[2] = k;
}

KERNEL(short_rows) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++)
      d->out[3 * i + j] = steps(d->ints[i] + j);
}

KERNEL(triangle) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd collapse(2)
  for (int i = 0; i < n % 30; i++)
    for (int j = i; j < n % 30; j++)
      d->out[30 * i + j] = steps(d->ints[i] + j);
}

KERNEL(safe_length) {
  // expected-remark@+1 {{2 lanes, 1 vector in}}
#pragma omp simd safelen(3)
  for (int i = 0; i < n; i++)
    d->ints[i + 3] = steps(d->ints[i]);
}

KERNEL(asked_length) {
  // expected-remark@+1 {{vectorized loop: 4 lanes}}
#pragma omp simd simdlen(4)
  for (int i = 0; i < n; i++)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(switched) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd if (n % 2)
  for (int i = 0; i < n; i++)
    d->out[i] = steps(d->ints[i]);
}

KERNEL(switched_off) {
#pragma omp simd if (0)
  for (int i = 0; i < n; i++)
    d->ints[i + 1] = steps(d->ints[i]);
}
