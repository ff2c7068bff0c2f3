// Passes over a row that cannot be fused follow each other on one axis, and share their tiles.
// RUN: pagelane-cc -O2 -mavx2 --print-plan -c %s -o %t.o | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

// CHECK: j_first <= {{.*}}2 * m
// CHECK: sum[i] = sum[i] + a[i][j];
// CHECK: a[i][-m + j] = a[i][-m + j] -
static void centre_rows(Arguments *in) {
  MATRIX(a);
  int n = in->n, m = in->m;
#pragma scm tile(5, 7)
  FOR (int i = 0; i < n; i++) {
    double sum = 0;
    FOR (int j = 0; j < m; j++)
      sum += R(a[i][j]);
    FOR (int j = 0; j < m; j++)
      W(a[i][j]) = R(a[i][j]) - sum;
  }
}

// CHECK: the plan for this nest
// CHECK-COUNT-1: for (long i_first
// CHECK-NOT: for (long i_first
static void there_and_back(Arguments *in) {
  MATRIX(a);
  VECTOR(b);
  VECTOR(c);
  VECTOR(d);
  int n = in->n, m = in->m;
#pragma scm tile(9, 6)
  FOR (int i = 0; i < n; i++) {
    FOR (int j = 0; j < m; j++)
      W(c[i]) = R(c[i]) + R(a[i][j]) * R(b[j]);
    FOR (int j = 0; j < m; j++)
      W(d[j]) = R(d[j]) + R(a[i][j]) * R(c[i]);
  }
}

LIST(NEST(centre_rows, 50, RANK(2)), NEST(there_and_back, 50, RANK(2), RANK(1), RANK(1), RANK(1)));
