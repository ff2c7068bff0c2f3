// A nest that walks down columns runs along rows instead, in a VP loop.
// RUN: pagelane-cc -O2 -mavx2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: pagelane-cc -O2 -mavx2 --print-plan -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=PLAN
// RUN: %run_staged

#include "Inputs/by-hand.h"

// PLAN: for (long i =
// PLAN-NEXT: #pragma omp simd
// PLAN-NEXT: for (long j =
// CHECK-LABEL: define {{.*}} @columns.kernel(
// CHECK-NOT: gather
// CHECK: store <4 x double>
static void columns(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
  FOR (int j = 0; j < m; j++)
    FOR (int i = 1; i < n; i++)
      W(a[i][j]) = R(a[i - 1][j]) / 2 + R(b[i][j]);
}

LIST(NEST(columns, 90, RANK(2), RANK(2)));
