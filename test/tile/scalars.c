// A sum in a scalar does not keep its loop out of the band.
// RUN: pagelane-cc -O2 --machine=scima -Rpass=pagelane-stage -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: pagelane-cc -O2 -mavx2 --print-plan -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=PLAN
// RUN: %run_staged

#include "Inputs/by-hand.h"

// The sum lives in the element that it ends up in.
// PLAN-NOT: sum
// PLAN: a[i][j] = 0;
// PLAN: a[i][j] = 2 * a[i][j];
static void folded(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest: tiles over i, j, k;
  FOR (int i = 0; i < n; i++)
    FOR (int j = 0; j < n; j++) {
      double sum = 0;
      FOR (int k = 0; k < m; k++)
        sum += R(b[i][k]) * R(b[k][j]);
      W(a[i][j]) = 2 * sum;
    }
}

// The element's old value is still needed, so the sums become an array of their own.
// PLAN: #pragma scm begin (sum,
static void expanded(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest: tiles over i, j, k;
  FOR (int i = 0; i < n; i++)
    FOR (int j = 0; j < n; j++) {
      double sum = 0;
      FOR (int k = 0; k < m; k++)
        sum += R(b[i][k]) * R(b[k][j]);
      W(a[i][j]) = R(a[i][j]) / 3 + sum;
    }
}

static void used_afterwards(Arguments *in) {
  MATRIX(a);
  int n = in->n, m = in->m, i;
  double total = 1;
#pragma scm tile(5, 3)
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest
  FOR (i = 0; i < n; i++)
    FOR (int j = 0; j < m; j++)
      total += W(a[j][i]) *= 3;
  in->results[0] = total;
  in->results[1] = i;
}

LIST(NEST(folded, 40, RANK(2), RANK(2)), NEST(expanded, 40, RANK(2), RANK(2)),
     NEST(used_afterwards, 60, RANK(2)));
