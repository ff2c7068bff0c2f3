// Visible callees are inlined, also with simd loops of their own; others are called.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
#include "Inputs/twins.h"

#pragma omp declare simd uniform(table) linear(i)
static int look_up(const int *table, int i) { return steps(table[i]); }

#pragma omp declare simd
int elsewhere(int x);
#ifdef REFERENCE
int elsewhere(int x) { return steps(x); }
#endif

static void add_to(long *sum, int x) { *sum += x; }

static int row_sum(const int *row, int length) {
  int sum = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : sum)
  for (int j = 0; j < length; j++)
    sum += steps(row[j]);
  return sum;
}

KERNEL(declared) {
  long sum = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    add_to(&sum, look_up(d->ints, i));
  d->results[0] = sum;
}

KERNEL(from_another_file) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (d->ints[i] % 2)
      d->out[i] = elsewhere(d->ints[i]); // expected-remark {{vector variant}}
}

KERNEL(nested) {
  int sum = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++) {
#pragma omp simd reduction(+ : sum)
    for (int j = 0; j < d->ints[i] % 6; j++)
      sum += steps(d->ints[i + j]);
  }
  d->results[0] = sum;
}

KERNEL(loop_in_callee) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->out[i] = row_sum(d->ints + i, i % 5);
  d->results[0] = row_sum(d->ints, n);
}
