// A test such as j != i spoils only the tiles that it crosses, and a memset or memcpy is a statement.
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

#include <string.h>

static void off_diagonal(Arguments *in) {
  MATRIX(a);
  VECTOR(b);
  VECTOR(c);
  int n = in->n;
#pragma scm tile(17, 21)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} values of i side by side
  FOR (int i = 0; i < n; i++) {
    double sum = 0;
    FOR (int j = 0; j < n; j++)
      if (j != i)
        sum += R(a[i][j]) * R(b[j]);
    W(c[i]) = sum;
  }
}

static void all_rows_but_one(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
#pragma scm tile(5, 9, 11)
  FOR (int k = 0; k < n; k++)
    FOR (int i = 0; i < n; i++)
      if (i != k)
        FOR (int j = 0; j < m; j++)
          W(a[i][j]) = R(a[i][j]) - 0.01 * R(b[i][k]) * R(b[k][j]);
}

// The probe has to see each element that the library touches.
#ifdef PROBE
#define CLEAR(row, count)                                                                          \
  FOR (int at = 0; at < (count); at++)                                                             \
  W((row)[at]) = 0
#define COPY(to, from, count)                                                                      \
  FOR (int at = 0; at < (count); at++)                                                             \
  W((to)[at]) = R((from)[at])
#else
#define CLEAR(row, count) memset(row, 0, (count) * sizeof(double))
#define COPY(to, from, count) memcpy(to, from, (count) * sizeof(double))
#endif

static void cleared_rows(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  MATRIX(c);
  int n = in->n, m = in->m;
#pragma scm tile(7)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: tiles over i, k, j
  FOR (int i = 0; i < n; i++) {
    CLEAR(c[i], m);
    FOR (int k = 0; k < n; k++)
      FOR (int j = 0; j < m; j++)
        W(c[i][j]) = R(c[i][j]) + R(a[i][k]) * R(b[k][j]);
  }
}

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} staged nest: tiles over step, skewed_i
static void copied_back(Arguments *in) {
  VECTOR(a);
  VECTOR(b);
  int n = in->n;
#pragma scm tile(3, 8)
  FOR (int step = 0; step < 10; step++) {
    FOR (int i = 1; i < n - 1; i++)
      W(b[i]) = 0.4 * R(a[i - 1]) + 0.5 * R(a[i + 1]);
    COPY(a, b, n);
  }
}

LIST(NEST(off_diagonal, 90, RANK(2), RANK(1), RANK(1)),
     NEST(all_rows_but_one, 40, RANK(2), RANK(2)),
     NEST(cleared_rows, 40, RANK(2), RANK(2), RANK(2)), NEST(copied_back, 900, RANK(1), RANK(1)));
