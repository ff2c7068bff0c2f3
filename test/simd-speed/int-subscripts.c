// Subscripts of an `int` counter from 0 cannot wrap, so no step checks for that, or gathers.
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fopenmp-simd --stage=off -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=masked.gather --implicit-check-not=masked.scatter
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fopenmp-simd -fverify-intermediate-code %s -o %t && %t
#include <string.h>

enum { SIZE = 2000, MIDDLE = SIZE / 2 };

#define LOOP                                                                                       \
  for (int i = 0; i < hi; i++) {                                                                   \
    out[3 * i] = in[i - 1] + in[shift + i + 1];                                                    \
    out[3 * i + 1] = in[shift - i];                                                                \
    out[3 * i + 2] = in[(i + shift) * 2];                                                          \
  }

// CHECK-LABEL: define {{.*}} @lanes(
// CHECK: load <8 x i32>
__attribute__((noinline)) void lanes(int *restrict out, const int *in, int hi, int shift) {
#pragma omp simd
  LOOP
}

__attribute__((optnone)) void plain(int *out, const int *in, int hi, int shift) { LOOP }

int main(void) {
  static int in[SIZE], actual[SIZE], expected[SIZE];
  for (int i = 0; i < SIZE; i++)
    in[i] = i * i;
  for (int hi = -1; hi < 140; hi++) {
    lanes(actual + MIDDLE, in + MIDDLE, hi, hi % 9 - 4);
    plain(expected + MIDDLE, in + MIDDLE, hi, hi % 9 - 4);
    if (memcmp(actual, expected, sizeof actual) != 0)
      return 1;
  }
}
