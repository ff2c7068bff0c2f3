// Mathematical functions give the same bits in vectors, in scalars and at -O0, close to libm's.
// RUN: %S/Inputs/run-twins %s %t -lsleef -lm > %t.all
// RUN: clang -O0 -fpass-plugin=%build/lib/libPagelanePasses.so %s -o %t.O0 -lsleef -lm
// RUN: %t.O0 >> %t.all
// RUN: grep unfused %t.all | sort -u | count 1
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%build/lib/libPagelanePasses.so %s -S -emit-llvm \
// RUN:   -o - | FileCheck %s --implicit-check-not=__pagelane_math
// CHECK-DAG: call <4 x double> @Sleef_finz_sind4_u10avx2(
// CHECK-DAG: call <8 x float> @Sleef_finz_powf8_u10avx2(
// CHECK-DAG: call <4 x double> @Sleef_cinz_expd4_u10avx(
// CHECK-DAG: call double @Sleef_finz_sind1_u10purecfma(double {{.*}}1.000000e+00)
// CHECK-DAG: call <4 x double> @llvm.sqrt.v4f64(
// CHECK-DAG: call double @j0(
#include "Inputs/twins.h"

#include <math.h>

#define CONST __attribute__((const))
CONST double __pagelane_math_sin(double), __pagelane_math_sqrt(double), __pagelane_math_j0(double);
CONST double __pagelane_math_unfused_exp(double), __pagelane_math_fmax(double, double);
CONST float __pagelane_math_powf(float, float), __pagelane_math_erff(float);

KERNEL(doubles, {
  double x = d->in.f64[i];
  d->out.f64[i] = x > 0 ? __pagelane_math_sin(__pagelane_math_sqrt(x)) : __pagelane_math_j0(x);
})
KERNEL(floats, d->out.f32[i] = __pagelane_math_powf(1.5F, d->in.f32[i]);)
KERNEL(floats_among_doubles, d->out.f64[i] = __pagelane_math_erff(d->in.f32[i]);)
KERNEL(unfused,
       d->out.f32[i] = __pagelane_math_unfused_exp(__pagelane_math_fmax(d->in.f32[i], -1));)

__attribute__((constructor)) static void check_values(void) {
  failures += fabs(__pagelane_math_sin(1) - sin(1)) > 0x1p-53;
  uint64_t digest = 0, bits;
  for (int i = 0; i < SIZE; i++) {
    double y = __pagelane_math_unfused_exp(initial.in.f64[i]);
    failures += fabs(y / exp(initial.in.f64[i]) - 1) > 0x1p-51;
    memcpy(&bits, &y, sizeof bits);
    digest = digest * 31 + bits;
  }
  printf("unfused %lx\n", digest);
}
