// Private, linear and last values, after divergent loops and masked tails.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
#include "Inputs/twins.h"

KERNEL(privates) {
  int t, table[8];
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd private(t, table)
  for (int i = 0; i < n; i++) {
    for (t = 0; t < 8; t++)
      table[t] = d->ints[i + t];
    d->out[i] = table[steps(table[0]) % 8];
  }
}

KERNEL(set_on_some_paths) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int t = 0, u[2];
    if (d->ints[i] & 1)
      u[1] = t = steps(d->ints[i]);
    if (t)
      d->out[i] = u[1];
  }
}

KERNEL(linears) {
  int j = 2, *p = d->ints;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd linear(j : 3) linear(p)
  for (int i = 0; i < n; i++) {
    d->out[j] = steps(*p++);
    j += 3;
  }
  d->results[0] = j;
  d->results[1] = p - d->ints;
}

KERNEL(last) {
  int i = -7, t = -1;
  float x = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd lastprivate(i, t, x)
  for (i = 0; i < n; i++) {
    t = steps(d->ints[i]);
    x = d->odd[i];
    d->out[i] = t;
  }
  d->results[0] = i;
  d->results[1] = t;
  d->real_results[0] = x;
}

KERNEL(without_clause) {
  int t = -1, found = -1;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    t = steps(d->ints[i]);
    for (int j = 0; j < t % 4; j++)
      if (d->ints[i + j] > 97)
        found = 4 * i + j;
  }
  d->results[0] = t;
  d->results[1] = found;
}

KERNEL(in_place_columns) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    for (int j = 1; j <= d->ints[i] % 4; j++)
      d->out[j * n + i] = d->out[(j - 1) * n + i] + j;
}

KERNEL(forward_at_unknown_distance) {
  int k = 1 + d->ints[0] % 9;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    d->ints[i + k] = i;
    d->out[i] = steps(d->ints[i]);
  }
}

KERNEL(forward_through_pointer) {
  int *volatile hidden = d->out;
  const int *first = hidden;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    d->out[i] = i + 5;
    d->real_out[i] = (float)(*first + steps(d->ints[i]));
  }
}
