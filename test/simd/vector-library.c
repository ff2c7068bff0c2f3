// Vector mathematics needs the user's leave, and is close to libm's.
// DEFINE: %{cc} = pagelane-cc -O2 -march=x86-64-v3 -fopenmp-simd -fverify-intermediate-code %s
// RUN: %{cc} -S -emit-llvm -o - | FileCheck %s --check-prefix=EXACT --implicit-check-not=_ZGV
// RUN: %{cc} -S -emit-llvm -o - -fveclib=libmvec | FileCheck %s
// RUN: %{cc} -S -emit-llvm -o - -ffast-math | FileCheck %s
// RUN: %{cc} -fveclib=libmvec -lm -o %t && %t
// RUN: %{cc} -ffast-math -lm -o %t && %t
// RUN: %{cc} -ffast-math -march=native -lm -o %t && %t
// RUN: %{cc} -ffast-math -march=x86-64 -lm -o %t && %t
#include <math.h>

enum { SIZE = 70 };

// EXACT: call float @sinf(
// CHECK: call <8 x float> @_ZGVdN8v_sinf(
__attribute__((noinline)) void waves(float *x, int n) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i % 4; j++)
      x[i] = sinf(x[i]);
}

// CHECK: call <4 x double> @_ZGVdN4vv_pow(
__attribute__((noinline)) void powers(double *x, int n) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (i % 3)
      x[i] = pow(x[i], 0.01 * i);
}

int main(void) {
  for (int n = 0; n < SIZE; n++) {
    float x[SIZE];
    double y[SIZE];
    for (int i = 0; i < SIZE; i++)
      y[i] = x[i] = (float)i + 1;
    waves(x, n);
    powers(y, n);
    for (volatile int i = 0; i < SIZE; i++) {
      double wave = i + 1, power = i < n && i % 3 ? pow(i + 1, 0.01 * i) : i + 1;
      for (int j = 0; i < n && j < i % 4; j++)
        wave = sin(wave);
      if (fabs(x[i] - wave) > 1e-5 || fabs(y[i] - power) > 1e-12)
        return 1;
    }
  }
  return 0;
}
