// Statements go apart where each then has a deeper band, and together where they share an array.
// RUN: %staged_ir | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

// CHECK-LABEL: define {{.*}} @apart.staged(
// CHECK-COUNT-2: call void @__pagelane_band_run
// CHECK-NOT: call void @__pagelane_band_run
// CHECK: {{^[}]}}
static void apart(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
#pragma scm tile(5, 3)
  FOR (int i = 1; i < n; i++) {
    FOR (int j = 1; j < m; j++)
      W(a[i][j]) += R(a[i - 1][j]);
    FOR (int j = 1; j < n; j++)
      W(b[j][i]) += R(b[j - 1][i]) * R(a[i][1]);
  }
}

// CHECK-LABEL: define {{.*}} @together.staged(
// CHECK: call void @__pagelane_band_run
// CHECK-NOT: call void @__pagelane_band_run
// CHECK: {{^[}]}}
static void together(Arguments *in) {
  MATRIX(a);
  VECTOR(b);
  VECTOR(c);
  int n = in->n, m = in->m;
#pragma scm tile(5, 3)
  FOR (int i = 0; i < n; i++) {
    FOR (int j = 0; j < m; j++)
      W(b[i]) += R(a[i][j]);
    FOR (int j = 0; j < m; j++)
      W(c[j]) -= R(a[i][j]);
  }
}

LIST(NEST(apart, 60, RANK(2), RANK(2)), NEST(together, 60, RANK(2), RANK(1), RANK(1)));
