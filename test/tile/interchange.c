// A nest that walks down columns runs along rows instead, in a VP loop.
// RUN: %staged_ir | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

// CHECK-LABEL: define {{.*}} @columns.kernel(
// CHECK: call void @__pagelane_vp_loop()
// CHECK: store double
// RUN: pagelane-cc -O2 -mavx2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FINAL
// FINAL-LABEL: define {{.*}} @columns.kernel(
// FINAL-NOT: gather
// FINAL: store <4 x double>
static void columns(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
  FOR (int j = 0; j < m; j++)
    FOR (int i = 1; i < n; i++)
      W(a[i][j]) = R(a[i - 1][j]) / 2 + R(b[i][j]);
}

LIST(NEST(columns, 90, RANK(2), RANK(2)));
