// Accesses that would go lane by lane become vectors, or else leave the loop scalar.
// RUN: %S/Inputs/run-twins %s %t -fopenmp-simd
// RUN: pagelane-cc -O2 -march=x86-64-v4 -fopenmp-simd -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=masked.scatter --implicit-check-not=masked.gather
#include "Inputs/twins.h"

// LLVM makes one store of these two, and one load of those in the next function.
// CHECK-LABEL: define {{.*}} @store_either(
// CHECK: masked.store
__attribute__((noinline, used)) static void store_either(int *odd, int *even, const int *in,
                                                         int n) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (in[i] & 1)
      odd[i] = steps(in[i]);
    else
      even[i] = 2;
}

// CHECK-LABEL: define {{.*}} @load_either(
// CHECK: masked.load
__attribute__((noinline, used)) static void load_either(const int *a, const int *b, Data *d,
                                                        int n) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->out[i] = d->real[i] > 0 ? a[i] : b[i];
}

KERNEL(chosen_store) { store_either(d->out, d->out + MAX_COUNT, d->ints, n); }
KERNEL(chosen_load) { load_either(d->ints, d->ints + 5, d, n); }

KERNEL(only_moves) {
  // expected-remark@+1 {{mostly gathers and scatters}}
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->out[i * 7 & 511] = d->ints[d->ints[i]];
}

typedef struct Padded {
  float x, y;
  int key;
  char tag;
} Padded;

static Padded padded(float x, int key) {
  Padded made = {x, 2 * x, key, (char)key};
  return made;
}

// Its padding passes from no iteration to the next.
KERNEL(private_struct) {
  // expected-remark@+1 {{vectorized loop}}
#pragma omp simd
  for (int i = 0; i < n; i++) {
    Padded first = padded(d->real[i], steps(d->ints[i])), second = padded(1, d->ints[i]);
    if (first.key > second.key)
      first = second;
    d->real_out[i] = first.x * second.y + (float)first.tag;
  }
}
