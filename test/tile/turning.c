// Where rows are independent but each is a recurrence, a tile is transposed so that lanes cross rows.
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

static void eliminate(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
#pragma scm tile(13, 10)
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest: tiles over i, j; a, b in buffers; i in lanes
  FOR (int i = 1; i < n; i++) {
    W(a[i][0]) = 1;
    FOR (int j = 1; j < m - 1; j++)
      W(a[i][j]) = R(b[i][j + 1]) / (3 + R(a[i][j - 1]) / (2 + R(b[i][j]) * R(b[i][j])));
  }
}

// The buffer holds elements that the nest must not write back.
static void triangle(Arguments *in) {
  MATRIX(a);
  int n = in->n;
#pragma scm tile(16, 9)
  FOR (int i = 0; i < n; i++)
    FOR (int j = 1; j <= i; j++)
      W(a[i][j]) = R(a[i][j]) / (3 + 1 / (2 + R(a[i][j - 1]) * R(a[i][j - 1])));
}

LIST(NEST(eliminate, 50, RANK(2), RANK(2)), NEST(triangle, 50, RANK(2)));
