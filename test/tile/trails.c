// The elements that a recurrence has just written stay in registers, for its own row and the next.
// RUN: %staged_ir | opt -S -passes='sroa,early-cse,adce' | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

// Each row loads one element in an iteration, and not the one before it.
// CHECK-LABEL: define {{.*}} @running_sums.kernel(
// CHECK-COUNT-8: = load double
// CHECK: = phi i64
// CHECK-COUNT-8: = load double
// CHECK-NOT: = load double
// CHECK: ret void
static void running_sums(Arguments *in) {
  MATRIX(a);
  int n = in->n, m = in->m;
#pragma scm tile(11, 7)
  FOR (int i = 0; i < n; i++)
    FOR (int j = 1; j < m; j++)
      W(a[i][j]) = 0.5 * R(a[i][j - 1]) + R(a[i][j]);
}

static void backwards(Arguments *in) {
  MATRIX(a);
  int n = in->n, m = in->m;
#pragma scm tile(9, 5)
  FOR (int i = 0; i < n; i++)
    FOR (int j = m - 3; j > 0; j--)
      W(a[i][j]) = R(a[i][j + 2]) / (2 + R(a[i][j - 1]) * R(a[i][j - 1]));
}

static void wavefront(Arguments *in) {
  MATRIX(a);
  int n = in->n, m = in->m;
#pragma scm tile(19, 6)
  FOR (int i = 1; i < n - 1; i++)
    FOR (int j = 1; j < m - 1; j++)
      W(a[i][j]) = 0.3 * R(a[i - 1][j - 1]) + 0.2 * R(a[i - 1][j + 1]) + 0.1 * R(a[i + 1][j]) +
                   0.4 * R(a[i][j - 1]);
}

LIST(NEST(running_sums, 50, RANK(2)), NEST(backwards, 50, RANK(2)), NEST(wavefront, 70, RANK(2)));
