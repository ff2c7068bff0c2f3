// A work array that each iteration fills afresh orders nothing, and ends as the last one left it.
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

static void row_by_row(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  MATRIX(c);
  VECTOR(d);
  int n = in->n, m = in->m;
#pragma scm tile(7, 5)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: tiles over i, k, j; {{.*}} values of i side by side
  FOR (int i = 0; i < n; i++) {
    FOR (int j = 0; j < m; j++)
      W(d[j]) = 0;
    FOR (int k = 0; k < n; k++)
      FOR (int j = 0; j < m; j++)
        W(d[j]) = R(d[j]) + R(a[i][k]) * R(b[k][j]);
    FOR (int j = 0; j < m; j++)
      W(c[i][j]) = 2 * R(d[j]);
  }
}

// The last element is not filled, so it carries a value from row to row.
static void partly_filled(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  VECTOR(c);
  int n = in->n, m = in->m;
#pragma scm tile(7, 5)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: tiles over k, j
  FOR (int i = 0; i < n; i++) {
    FOR (int j = 0; j < m - 1; j++)
      W(c[j]) = 0;
    FOR (int k = 0; k < n; k++)
      FOR (int j = 0; j < m; j++)
        W(c[j]) = R(c[j]) + R(a[i][k]) * R(b[k][j]);
  }
}

// A row is replaced only when all of it has been read, so a buffer holds whole rows.
static void in_place(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  VECTOR(c);
  int n = in->n, m = in->m;
#pragma scm tile(7, 5, 3)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: tiles over i, j, k; {{.*}} values of i side by side
  FOR (int i = 0; i < n; i++) {
    FOR (int j = 0; j < m; j++) {
      W(c[j]) = 0;
      FOR (int k = 0; k < m; k++)
        W(c[j]) = R(c[j]) + R(a[i][k]) * R(b[k][j]);
    }
    FOR (int j = 0; j < m; j++)
      W(a[i][j]) = R(c[j]);
  }
}

LIST(NEST(in_place, 40, RANK(2), RANK(2), RANK(1)),
     NEST(row_by_row, 40, RANK(2), RANK(2), RANK(2), RANK(1)),
     NEST(partly_filled, 40, RANK(2), RANK(2), RANK(1)));
