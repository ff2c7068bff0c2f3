// Masks and vectors that do not fit, the split of the register file, and loops inside calls.
// RUN: %S/Inputs/run-beside-clang %s %t --stage=off --emit-uvp=%t.listing -Rpass=pagelane-uvp \
// RUN:   -Rpass-analysis=pagelane-uvp -fno-caret-diagnostics 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not='{{[ {]m[2-9]}}' < %t.listing
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %S/Inputs/run-beside-clang %s %t --stage=off --emit-uvp=%t.listing --set=vector.startup=4000 \
// RUN:   --set=vector.registers=20 --set=vector.length=32 --vectorize=on
// RUN: %S/Inputs/run-beside-clang %s %t --stage=off --emit-uvp=%t.listing --set=vector.registers=5 \
// RUN:   --set=vector.length=3 --set=vector.scalars=4 --vectorize=on
// RUN: FileCheck %s --check-prefix=SHORT < %t.listing
// RUN: %S/Inputs/run-beside-clang %s %t --stage=off --emit-uvp=%t.listing --set=vector.in_place=0
// RUN: FileCheck %s --check-prefix=APART < %t.listing
#include "Inputs/data.h"

// A 1 means false, so an inner condition joins the outer one by MOR.
// CHECK-LABEL: nested:
// CHECK: OPEN length 128, {{.}} vectors, 2 masks
// CHECK-DAG: SPILL stack[0], m
// CHECK-DAG: MOR m
// CHECK-DAG: RELOAD m{{.}}, stack[0]
// REMARK: registers.c:[[@LINE+3]]:{{.*}} with 8 registers of 128 elements
// REMARK-NEXT: spills to the stack: 0 of vectors, {{[1-9]}} of masks
KERNEL void nested(int n, double *y, const double *x) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    if (x[i] > -1000) {
      if (x[i + N] > 0) {
        if (x[i + 2 * N] > 0)
          y[i] = 1;
        else
          y[i + N] = x[i + 3 * N];
      } else {
        y[i + 2 * N] += 3;
      }
    } else {
      y[i + 3 * N] *= 4;
    }
  }
}

#define TWELVE(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)
#define START(k) double sum##k = k;
#define ADD(k) sum##k += element * x[row + (k)];
#define FINISH(k) total = total * 0.5 + sum##k;

// Twelve sums want sixteen registers of half the length.
// CHECK-LABEL: many_sums:
// CHECK: OPEN length 64, 1{{[3-6]}} vectors
// CHECK-NOT: SPILL
// REMARK: registers.c:[[@LINE+7]]:{{.*}} with 16 registers of 64 elements
// SHORT-LABEL: many_sums:
// SHORT: OPEN length 3, 5 vectors, 0 masks, 4 scalars
// SHORT: SPILL.f64 stack[
// SHORT: RELOAD.f64 v

KERNEL void many_sums(int n, double *y, const double *x, int rows) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    TWELVE(START)
    for (int row = 0; row < rows; row++) {
      double element = x[row * n + i];
      TWELVE(ADD)
    }
    double total = 0;
    TWELVE(FINISH)
    y[i] = total;
  }
}

// Single precision takes half the room.
// REMARK: registers.c:[[@LINE+2]]:{{.*}} with 16 registers of 128 elements
KERNEL void singles(int n, float *g, const float *f) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    g[i] *= f[i];
}

// Where a result cannot replace its operand, a sum is unrolled so that it need not be moved back.
// APART-LABEL: column_sums:
// APART: VLEN
// APART: ; loop
// APART: VADD.f64 [[SECOND:v.]], [[FIRST:v.]],
// APART-NOT: VMOV
// APART: VADD.f64 [[FIRST]], [[SECOND]],
KERNEL void column_sums(int n, double *y, const double *x, int rows) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int row = 0; row < rows; row++)
      sum += x[row * n + i];
    y[i] = sum;
  }
}

// The caller's registers, length and masks outlast a call that uses the unit itself.
KERNEL static double norm(const double *x, int n, int depth) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i] > 0 ? x[i] * x[i] : depth ? norm(x + i, 3, depth - 1) : 1;
  return sum;
}

KERNEL void calls(int n, double *y, const double *x) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    double before = x[i] * 3;
    if (x[i + 1] > 0)
      y[i] = before + norm(x + i, 5 + i % 7, 2) * y[i];
  }
}

int main(void) {
  for (int n = 1; n <= N; n += 99) {
    RUN(nested(n, d.y, d.x));
    RUN(many_sums(n, d.y, d.x, 7));
    RUN(singles(n, d.g, d.f));
    RUN(column_sums(n, d.y, d.x, 4 + n % 2));
    RUN(calls(n, d.y, d.x));
  }
}
