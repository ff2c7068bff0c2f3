// Reductions by every operator, with updates anywhere in the body.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
#include "Inputs/twins.h"

KERNEL(arithmetic) {
  int sum = 3, less = 9;
  unsigned product = 3;
  long wide = 1;
  int8_t narrow = 5;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : sum, wide, narrow, less) reduction(* : product)
  for (int i = 0; i < n; i++) {
    int x = steps(d->ints[i]);
    sum += x;
    less -= x;
    product *= x | 1;
    if (x & 2)
      wide += (long)x << 33;
    narrow = (int8_t)(narrow + x);
  }
  d->results[0] = sum;
  d->results[1] = less;
  d->results[2] = product;
  d->results[3] = wide;
  d->results[4] = (uint8_t)narrow;
}

KERNEL(bits) {
  int all = -1, any = 0, parity = 7;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(& : all) reduction(| : any) reduction(^ : parity)
  for (int i = 0; i < n; i++) {
    int x = steps(d->ints[i]);
    all &= ~(1 << x % 31);
    any |= 1 << x % 29;
    parity ^= x;
  }
  d->results[0] = all;
  d->results[1] = any;
  d->results[2] = parity;
}

KERNEL(logical) {
  int all = 5, any = 0, both = 1;
  _Bool every = 1, some = 0;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(&& : all, every, both) reduction(|| : any, some)
  for (int i = 0; i < n; i++) {
    int x = steps(d->ints[i]);
    all = all && d->ints[x] != 7;
    any = any || d->real[x] == 3;
    both = x != 9 && both;
    every = every && x < 118;
    some |= x == 20;
  }
  d->results[0] = all;
  d->results[1] = any;
  d->results[2] = both;
  d->results[3] = every;
  d->results[4] = some;
}

static int larger(int a, int b) { return a > b ? a : b; }

KERNEL(extremes) {
  int high = 2, low = 50, odd = 0;
  unsigned top = 0;
  uint8_t least = 200;
  int16_t most = -9;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(max : high, top, odd, most) reduction(min : low, least)
  for (int i = 0; i < n; i++) {
    int x = steps(d->ints[i]);
    high = larger(high, x);
    if (x < low)
      low = x;
    unsigned y = x * 0x9e3779b9U;
    top = top < y ? y : top;
    if (x % 2 && x > odd)
      odd = x;
    uint8_t byte = y >> 9;
    if (byte < least)
      least = byte;
    int16_t half = (int16_t)y;
    most = (int16_t)(most > half ? most : half);
  }
  d->results[0] = high;
  d->results[1] = low;
  d->results[2] = top;
  d->results[3] = odd;
  d->results[4] = least;
  d->results[5] = most;
}

KERNEL(floating) {
  float sum = 1, mixed = 0;
  double product = 3;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(+ : sum, mixed) reduction(* : product)
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < d->ints[i] % 7; j++)
      if (d->real[j] > -20)
        sum += d->real[i] * d->real[j];
    mixed = (float)(mixed - 0.5 * d->real[i]);
    product *= d->real[i] > 0 ? 2 : -0.5;
  }
  d->real_results[0] = sum;
  d->real_results[1] = mixed;
  d->real_results[2] = product;
}

KERNEL(zeros_and_nan) {
  float first = -9, last = 9, open = -9, guarded = 9;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(max : first, open) reduction(min : last, guarded)
  for (int i = 0; i < n; i++) {
    float x = d->odd[i];
    if (x > first)
      first = x;
    if (x <= last)
      last = x;
    open = open > x ? open : x;
    if (steps(d->ints[i]) > 20)
      guarded = guarded < x ? guarded : x;
  }
  d->real_results[0] = first;
  d->real_results[1] = last;
  d->real_results[2] = open;
  d->real_results[3] = guarded;
}

KERNEL(library_extremes) {
  float high = -60, low = 60;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(max : high) reduction(min : low)
  for (int i = 0; i < n; i++) {
    float x = d->odd[i] == 0 ? d->real[i] : d->odd[i];
    high = fmaxf(high, x);
    low = fminf(x, low);
  }
  d->real_results[0] = high;
  d->real_results[1] = low;
}

KERNEL(maximum_in_inner_loop) {
  double high = -100;
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd reduction(max : high)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d->ints[i] % 5; j++) {
      double x = d->real[i + j] + (float)i;
      if (x > high)
        high = x;
    }
  d->real_results[0] = high;
}
