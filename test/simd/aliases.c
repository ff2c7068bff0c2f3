// A value passes from one iteration to a later place in another, through two pointers to one array.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
// RUN: pagelane-cc -O2 -fopenmp-simd -S -emit-llvm %s -o - | FileCheck %s
#include "Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @sides(
// CHECK: ptrtoint
// CHECK: <4 x i32>
#define HELPER(name)                                                                               \
  __attribute__((noinline, used)) static void name(int *to, const int *from, int *out,             \
                                                   const float *real, int n)

HELPER(sides) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (real[i] != 0 && (int)real[i] % 2 != 0)
      to[i] = 7;
    else
      out[i] = steps(from[i]);
}

// LLVM joins the two stores, behind the load.
HELPER(joined_stores) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    out[i] = steps((int)real[i]);
    if (i % 4 == 0)
      to[i] = 7;
    else
      to[i] = i % 4 == 1 ? 1 + from[i] % 50 : 3;
  }
}

// LLVM moves the load down to its use.
HELPER(sunk_load) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int next = from[i];
    if (real[i] > 0)
      to[i] = 7;
    else
      out[i] = steps(next);
  }
}

// No test ahead of the loop can tell where the first load goes.
HELPER(cases) {
  // expected-remark@+1 {{not vectorized: lanes could reverse two accesses}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    switch ((int)real[i] & 3) {
    case 3:
      to[i] = 27;
      break;
    default:
      out[i] = steps(from[real[i] > 9 ? i : i + 1]);
      break;
    case 1:
      out[i] = from[i];
    }
}

HELPER(gather_in_order) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (real[i] > 0)
      to[i] = 7;
    else
      out[i] = steps(from[out[i]]);
}

static int *count_up(int *numbers, int n) {
  for (int i = 0; i < n; i++)
    numbers[i] = i;
  return numbers;
}

typedef struct Arrays {
  int *to, *from;
} Arrays;

__attribute__((noinline, used)) static void members(const Arrays *arrays, Data *d, int n) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if ((int)d->real[i] % 2 != 0)
      arrays->to[i] = 7;
    else
      d->real_out[i] = (float)steps(arrays->from[i]);
}

KERNEL(across_sides) { sides(d->ints + n % 70 + 1, d->ints, d->out, d->real, n); }
KERNEL(past_joined_stores) { joined_stores(d->ints + 1, d->ints, d->out, d->real, n); }
KERNEL(before_sunk_load) { sunk_load(d->ints, d->ints + n % 9 + 1, d->out, d->real, n); }
KERNEL(across_cases) { cases(d->ints + 2, d->ints, d->out, d->real, n); }
KERNEL(across_gather) { gather_in_order(d->ints + 1, d->ints, count_up(d->out, n), d->real, n); }
KERNEL(in_place) { sides(d->ints, d->ints, d->out, d->real, n); }
KERNEL(through_members) { members(&(Arrays){d->ints + 1, d->ints}, d, n); }
