// What the unit cannot do, or would do more slowly, is left to the scalar processor with a remark.
// RUN: %S/Inputs/run-beside-clang %s %t --stage=off -Rpass='pagelane-(uvp|vectorize)' \
// RUN:   -Rpass-missed='pagelane-(uvp|vectorize)' -fno-caret-diagnostics 2> %t.remarks
// RUN: FileCheck %s < %t.remarks
// RUN: pagelane-cc -O2 -fopenmp-simd --machine=ap1000 --set=vector.startup=400 --stage=off -c %s \
// RUN:   -o %t.o -Rpass=pagelane -Rpass-missed=pagelane 2>&1 | FileCheck %s --check-prefix=SLOW
// RUN: pagelane-cc -O2 -fopenmp-simd --machine=ap1000 --set=vector.length=2 --vectorize=on -c %s \
// RUN:   --set=vector.registers=1 -o %t.o -Rpass-missed=pagelane 2>&1 | FileCheck %s --check-prefix=FEW
// FEW: the vector unit has room for fewer than four vectors
#include "Inputs/data.h"

#include <math.h>

// CHECK-DAG: :[[@LINE+5]]:{{.*}} the vector unit has no ctpop, so the scalar processor does it lane
// CHECK-DAG: :[[@LINE+5]]:{{.*}} call runs lane by lane
KERNEL void in_part(int n, double *y, const double *x, const int *counts) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    double z = x[i] * __builtin_popcount(counts[i]);
    z += z > 0 ? cos(z) : 0;
    y[i] = ((((z * 0.1 + 1) * z + 2) * z + 3) * z + 4) * z + y[i] / z;
  }
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}} loop not vectorized: the vector unit lacks this type
KERNEL void too_wide(int n, double *y, const double *x) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[i] = (double)((long double)x[i] * y[i] + 1);
}

// The crossover follows the start-up.
// CHECK-DAG: :[[@LINE+3]]:{{.*}} strips of up to 128 lanes, for runs of {{[2-4]}} or more
// SLOW-DAG: :[[@LINE+2]]:{{.*}} strips of up to 128 lanes, for runs of {{[5-9][0-9]}} or more
KERNEL void any_length(int n, double *y, const double *x) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}} with {{[0-9]+}} registers of 20 elements
// SLOW-DAG: :[[@LINE+2]]:{{.*}} loop not vectorized: it is too short
KERNEL void known_length(double *y, const double *x) {
#pragma omp simd
  for (int i = 0; i < 20; i++)
    y[i] += x[i];
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}} loop not vectorized: the vector unit would be slower
KERNEL void only_divides(int n, int *counts, int by) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    counts[i] = counts[i] / by / (by + 1) / (by + 2);
}

int main(void) {
  RUN(only_divides(N, d.counts, 3));
  RUN(in_part(N, d.y, d.x, d.counts));
  RUN(too_wide(N, d.y, d.x));
  RUN(any_length(1, d.y, d.x));
  RUN(any_length(N, d.y, d.x));
  RUN(known_length(d.y, d.x));
}
