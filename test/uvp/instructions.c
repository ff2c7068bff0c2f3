// What each kind of loop becomes, and that it computes what clang's code does.
// RUN: %S/Inputs/run-beside-clang %s %t --stage=off --emit-uvp=%t.listing
// RUN: FileCheck %s < %t.listing
#include "Inputs/data.h"

#include <string.h>

// CHECK-LABEL: axpy:
// CHECK: OPEN length 128,
// CHECK: ; loop
// CHECK: VLEN cpu
// CHECK: instructions.c:[[@LINE+9]]: y[i] += a * x[i];
// CHECK: VLD.f64 [[X:v.]], [s{{[0-9]+}}]{{$}}
// CHECK-DAG: VMUL.f64 [[PRODUCT:v.]], {{s[0-9]+, v.|v., s[0-9]+}}
// CHECK-DAG: VLD.f64 [[Y:v.]]
// CHECK: VADD.f64 [[SUM:v.]], [[Y]], [[PRODUCT]]
// CHECK: VST.f64 [s{{[0-9]+}}], [[SUM]]
KERNEL void axpy(int n, double *y, const double *x, double a) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

// CHECK-LABEL: strided:
// CHECK-NOT: VSEQ
// CHECK: VLD.f64 v{{.}}, [s{{[0-9]+}}, stride s{{[0-9]+}}]
// CHECK: VST.f64 [s{{[0-9]+}}, stride s{{[0-9]+}}], v
KERNEL void strided(int n, double *y, const double *x, int pitch) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[3 * (n - i)] = x[i * pitch + 1];
}

// CHECK-LABEL: indexed:
// CHECK: VLD.i32 [[INDEX:v.]]
// CHECK: VLDX.f32 v{{.}}, [s{{[0-9]+}} + 4 * [[INDEX]]]
// CHECK: VCVT.f64.f32
// CHECK: VSTX.f64 [s{{[0-9]+}} + {{[18]}} * v{{.}}], v
KERNEL void indexed(int n, double *y, const float *f, const int *index) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[8 * i + (index[i] & 7)] = f[index[i]];
}

// CHECK-LABEL: masked:
// CHECK-DAG: VCMP.GT.f32 [[MASK:m.]],
// CHECK-DAG: VDIV.f32 {{.*}} {[[MASK]]}
// CHECK-DAG: VCMP.{{.*}}.i32 [[STORES:m.]],
// CHECK: VST.f32 {{.*}} {[[STORES]]}
KERNEL void masked(int n, float *g, const float *f, const int *counts) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float value = f[i];
    if (value > 1)
      value = 3 / value;
    if (counts[i] < 0)
      g[i] = value + 1;
  }
}

// CHECK-LABEL: integers:
// CHECK-DAG: VLD.i8
// CHECK-DAG: VREM.i32
// CHECK-DAG: VSAR.i32
// CHECK-DAG: VXOR.i32
KERNEL void integers(int n, int *counts, const unsigned char *bytes) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    counts[i] = counts[i] % (bytes[i] + 1) ^ counts[i] >> 3;
}

// The sum stays in its scalar register from strip to strip.
// CHECK-LABEL: dot:
// CHECK: ; loop
// CHECK-NOT: SGET
// CHECK: VSUM.f64 [[TOTAL:s[0-9]+]], [[TOTAL]], v
// CHECK-NEXT: .L{{[0-9]+}}:{{$}}
// CHECK: SGET cpu, [[TOTAL]]
KERNEL void dot(int n, double *y, const double *x) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  *y = sum;
}

// A value that is stored and read again, or summed by an inner loop, is loaded or stored only once.
// CHECK-LABEL: kept:
// CHECK: VLEN
// CHECK-COUNT-1: VLD.f64
// CHECK: ; loop
// CHECK-NOT: VST
// CHECK: VLD.f64
// CHECK-NOT: {{VLD|VST|VMOV}}
// CHECK: VADD.f64 [[RUNNING:v.]], {{.*}}[[RUNNING]]
// CHECK-NOT: {{VLD|VMOV}}
// CHECK: VST.f64
// CHECK-NOT: {{VLD|VST}}
// CHECK: CLOSE
KERNEL void kept(int n, double *restrict y, const double *restrict x, int rows) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    y[i] *= 2;
    int k = 0;
    do
      y[i] += x[k * n + i];
    while (++k < rows);
    y[i] -= 1;
  }
}

// The product starts as soon as it can chain on its loads, before the loads that follow in the text.
// CHECK-LABEL: chained:
// CHECK-COUNT-2: VLD.f64
// CHECK-NOT: VLD
// CHECK: VMUL.f64
// CHECK-COUNT-2: VLD.f64
KERNEL void chained(int n, double *y, const double *x) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    double a = x[i], b = x[i + N], c = x[i + 2 * N], e = x[i + 3 * N];
    y[i] = a * b - c / e;
  }
}

// CHECK-LABEL: copies:
// CHECK: VCOPY s0, s1, s2
// CHECK: VFILL s0, s1, s2
// CHECK-NOT: VCOPY
// CHECK: main:
KERNEL void copies(int n, double *y, const double *x) {
  memmove(y + 1, y, n * sizeof *y);
  memset(y + 2 * N, 0x11, n + 3);
  memcpy(y + 3 * N, x, 16);
}

int main(void) {
  static const int counts[] = {1, 2, 127, 128, 129, N};
  for (int i = 0; i < 6; i++) {
    int n = counts[i];
    RUN(axpy(n, d.y, d.x, 1.5));
    RUN(strided(n, d.y, d.x, 7));
    RUN(indexed(n, d.y, d.f, d.index));
    RUN(masked(n, d.g, d.f, d.counts));
    RUN(integers(n, d.counts, d.bytes));
    RUN(dot(n, d.y, d.x));
    RUN(kept(n, d.y, d.x, 5));
    RUN(chained(n, d.y, d.x));
    RUN(copies(n, d.y, d.x));
    memset(d.x, i, sizeof d.x);
  }
}
