// Stencils are tiled in time, which takes skewed axes.
// RUN: pagelane-cc -O2 --machine=scima -Rpass=pagelane-stage -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: pagelane-cc -O2 -mavx2 --print-plan -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=PLAN
// RUN: %run_staged

#include "Inputs/by-hand.h"

// PLAN: for (long step_first = {{.*}} += 3)
// PLAN: for (long skewed_i_first = {{.*}} += 7)
// PLAN: b[-2 * step + skewed_i] =
static void two_sweeps(Arguments *in) {
  VECTOR(a);
  VECTOR(b);
  int n = in->n;
#pragma scm tile(3, 7)
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest: tiles over step, skewed_i;
  FOR (int step = 0; step < 11; step++) {
    FOR (int i = 1; i < n - 1; i++)
      W(b[i]) = 0.4 * R(a[i - 1]) + 0.5 * R(a[i + 1]);
    FOR (int i = 1; i < n - 1; i++)
      W(a[i]) = 0.3 * R(b[i - 1]) + 0.6 * R(b[i + 1]);
  }
}

static void in_place(Arguments *in) {
  MATRIX(a);
  int n = in->n, m = in->m;
#pragma scm tile(3, 5, 7)
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest: tiles over step, skewed_i, skewed_j;
  FOR (int step = 0; step < 11; step++)
    FOR (int i = 1; i < n - 1; i++)
      FOR (int j = 1; j < m - 1; j++)
        W(a[i][j]) = 0.4 * R(a[i - 1][j + 1]) + 0.3 * R(a[i + 1][j - 1]) + 0.2 * R(a[i][j - 1]);
}

LIST(NEST(two_sweeps, 900, RANK(1), RANK(1)), NEST(in_place, 50, RANK(2)));
