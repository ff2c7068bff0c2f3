// What a target lacks is made up for: mask registers, masked stores and integer division.
// RUN: pagelane-cc -O2 -march=x86-64-v3 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=AVX2
// RUN: pagelane-cc -O2 -march=x86-64 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=SSE2
// RUN: pagelane-cc -O2 -march=icelake-server -ffast-math -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=FAST
void __pagelane_vp_loop(void);
double __pagelane_math_sin(double);

// AVX2-LABEL: @halve(
// AVX2-NOT: phi <8 x i1>
// AVX2: phi <8 x i32>
// AVX2-NOT: phi <8 x i1>
void halve(float *a, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    float x = a[i];
    while (x > 1)
      x /= 2;
    a[i] = x;
  }
}

// AVX2-LABEL: @remainders(
// AVX2-DAG: fdiv double
// AVX2-DAG: fmul <4 x double>
// AVX2-DAG: srem <4 x i64>
void remainders(long *a, long n, long divisor) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] %= divisor;
  }
}

// SSE2-LABEL: @sines(
// SSE2-NOT: @llvm.masked
// SSE2-DAG: call <2 x double> @Sleef_cinz_sind2_u10sse2(
// SSE2-DAG: call double @Sleef_cinz_sind1_u10purec(
// FAST-LABEL: @sines(
// FAST: call <8 x double> @Sleef_finz_sind8_u35avx512f(
void sines(double *a, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] = __pagelane_math_sin(a[i]);
  }
}
