// Subscripts that are clamped or wrap around are plain ones away from the edges.
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -Rpass-missed=pagelane-stage -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

static int clamped(int x, int n) { return x < 0 ? 0 : x >= n ? n - 1 : x; }

static void clamp(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m, reach = 1 + n % 3;
#pragma scm tile(9, 40)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} x in lanes
  FOR (int y = 0; y < n; y++)
    FOR (int x = 0; x < m; x++) {
      double sum = 0;
      FOR (int down = -reach; down <= reach; down++)
        FOR (int right = -reach; right <= reach; right++)
          sum = 0.5 * sum + R(a[clamped(y + down, n)][clamped(x + right, m)]);
      W(b[y][x]) = sum;
    }
}

static void wrap(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
#pragma scm tile(7, 33)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} j in lanes
  FOR (int i = 0; i < n; i++)
    FOR (int j = 0; j < m; j++)
      W(b[i][j]) = R(a[(i + 1) % n][(j + m - 1) % m]) - 2 * R(a[i ? i - 1 : n - 1][(j + 2) % m]);
}

static void mirror(Arguments *in) {
  VECTOR(a);
  VECTOR(b);
  int n = in->n;
#pragma scm tile(50)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} i in lanes
  FOR (int i = 0; i < n - 3; i++)
    FOR (int k = 0; k < 3; k++) {
      int at = i - k;
      W(b[i]) = 0.5 * R(b[i]) + R(a[at < 0 ? -at : at]);
    }
}

__attribute__((used)) static void in_place(int n, double a[n][n]) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} not staged: an array that it writes is read with a subscript
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = a[(i + 1) % n][j];
}

LIST(NEST(clamp, 70, RANK(2), RANK(2)), NEST(wrap, 70, RANK(2), RANK(2)),
     NEST(mirror, 500, RANK(1), RANK(1)));
