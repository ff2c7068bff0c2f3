// A loop that cannot be proved safe reaches LLVM exactly as clang wrote it, with a remark.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd -Wno-pass-failed
// RUN: %S/Inputs/run-twins %s %t -fopenmp -std=c99 -Wno-pass-failed
// RUN: clang -O2 -fopenmp-simd -w -S -emit-llvm %s -o %t.plain.ll
// RUN: clang -O2 -fopenmp-simd -w -S -emit-llvm %s -o %t.ours.ll -fplugin=%clang_plugin
// RUN: diff %t.plain.ll %t.ours.ll
#include "Inputs/twins.h"

KERNEL(forward) {
  // expected-remark@+1 {{may touch an element that another writes}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    d->ints[i + 1] = i;
    d->out[i] = steps(d->ints[i]);
  }
}

KERNEL(forward_unsigned) {
  // expected-remark@+1 {{may touch an element that another writes}}
#pragma omp simd
  for (unsigned i = 1; i < n + 1U; i++) {
    d->ints[i] = 9;
    d->out[i] = steps(d->ints[i - 1]);
  }
}

KERNEL(forward_across_branch) {
  int k = d->ints[0] % 3 + 1;
  // expected-remark@+1 {{may touch an element that another writes}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (d->real[i] > 0)
      d->ints[i + k] = 7;
    else
      d->out[i] = steps(d->ints[i]);
}

KERNEL(closer_than_safelen) {
  // expected-remark@+1 {{may touch an element that another writes}}
#pragma omp simd safelen(8)
  for (int i = 0; i < n; i++) {
    d->ints[i + 7] = i;
    d->out[i] = steps(d->ints[i]);
  }
}

KERNEL(one_lane) {
  // expected-remark@+1 {{asks for one lane}}
#pragma omp simd safelen(1)
  for (int i = 0; i < n; i++)
    d->ints[i + 1] = steps(d->ints[i]);
}

KERNEL(running_sum) {
  int sum = 0;
  // expected-remark@+1 {{reads what the one before left}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->out[i] = sum += steps(d->ints[i]);
}

KERNEL(two_operators) {
  unsigned hash = 0;
  // expected-remark@+1 {{reads what the one before left}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    hash = hash * 31 + steps(d->ints[i]);
  d->results[0] = hash;
}

KERNEL(reset) {
  int run = 0;
  // expected-remark@+1 {{reads what the one before left}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    run = steps(d->ints[i]) > 99 ? 0 : run + 1;
  d->results[0] = run;
}

KERNEL(place_of_maximum) {
  int high = 0, at = 0;
  // expected-remark@+1 {{reads what the one before left}}
#pragma omp simd reduction(max : high)
  for (int i = 0; i < n; i++) {
    int x = steps(d->ints[i]);
    if (x > high) {
      high = x;
      at = i;
    }
  }
  d->results[0] = high;
  d->results[1] = at;
}

KERNEL(truncated_maximum) {
  int8_t high = 0;
  // expected-remark@+1 {{reads what the one before left}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int x = steps(d->ints[i]);
    if (2 * x > high)
      high = (int8_t)(2 * x);
  }
  d->results[0] = (uint8_t)high;
}

KERNEL(sum_without_clause) {
  float sum = 0;
  // expected-remark@+1 {{name the variable in a reduction clause}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    sum += 0.1F * (float)steps(d->ints[i]);
  d->real_results[0] = sum;
}

KERNEL(shared_scratch) {
  int t[4];
  // expected-remark@+1 {{writes a variable that all iterations share}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 4; j++)
      t[j] = d->ints[i + j];
    d->out[i] = t[steps(t[0]) % 4];
  }
}

#pragma omp declare reduction(blend:int : omp_out = omp_out + omp_in + omp_out * omp_in)

KERNEL(own_operator) {
  int mix = 0;
  // expected-remark@+1 {{simd loop left to LLVM}}
#pragma omp simd reduction(blend : mix)
  for (int i = 0; i < n; i++) {
    int x = -(steps(d->ints[i]) > 117);
    mix = mix + x + mix * x;
  }
  d->results[0] = mix;
}

KERNEL(scan) {
  int sum = 0;
  // expected-remark@+1 {{ordered region or a scan}}
#pragma omp simd reduction(inscan, + : sum)
  for (int i = 0; i < n; i++) {
    sum += steps(d->ints[i]);
#pragma omp scan inclusive(sum)
    d->out[i] = sum;
  }
}

// LLVM does these as well as we would, and the last ones are not simd loops.
KERNEL(straight) {
  int sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += d->out[i] = d->ints[i] * 3;
  d->results[0] = sum;
}

KERNEL(hinted) {
  int k;
#pragma clang loop vectorize_width(4)
  for (int i = 0; i < n; i++) {
    k = i * 1;
    d->ints[k + 1] = steps(d->ints[k]);
  }
}
