// A parallel loop uses the unit even if its inner loops depend on data.
// RUN: %run_on_unit | FileCheck %s

#include "Inputs/compared.h"

static int starts[N * N + 1], columns[8 * N * N];

APART static void escape_times(int n, double (*times)[N], int limit) {
  for (int row = 0; row < n; row++)
    // CHECK-DAG: :[[#@LINE+2]]:{{.*}} staged nest: its outermost loop in lanes
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} loop runs on the vector unit
    for (int i = 0; i < n; i++) {
      double x = 0, y = 0;
      int steps = 0;
      for (; steps < limit && x * x + y * y < 4; steps++) {
        double next = x * x - y * y + (i - 40) / 20.0;
        y = 2 * x * y + (row - 30) / 30.0;
        x = next;
      }
      times[row][i] = steps + x;
    }
}

#define SPARSE(name, qualifier)                                                                    \
  APART static void name(int n, double *qualifier y, const double *x) {                            \
    for (int i = 0; i < n; i++)                                                                    \
      for (int k = starts[i]; k < starts[i + 1]; k++)                                              \
        y[i] += x[columns[k]] * k;                                                                 \
  }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} loop runs on the vector unit
SPARSE(apart, restrict)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged: a loop's bounds depend on data
SPARSE(perhaps_in_place, )

APART static void from_neighbour(int n, double *y) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged: a loop's bounds depend on data
  for (int i = 1; i < n; i++)
    for (int k = starts[i]; k < starts[i + 1]; k++)
      y[i] += y[i - 1] / 8;
}

// Clang may come to know both factors.
static void falling(int n, double *y, double g, double dt) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged: a loop's bounds depend on data
  for (int i = 0; i < n; i++)
    for (int k = starts[i]; k < starts[i + 1]; k++)
      y[i] *= 1 - g * dt;
}

int main(int count, char **words) {
  int n = N - 1 + count;
  for (int i = 0; i < n * n; i++)
    starts[i + 1] = starts[i] + i * i % 7;
  for (int k = 0; k < starts[n * n]; k++)
    columns[k] = k * 31 % 997;
  SHOW(escape_times(n, c, 30));
  SHOW(apart(n * n, c[0], a[0]));
  SHOW(apart(0, c[0], a[0]));
  SHOW(perhaps_in_place(n * n, c[0], c[0]));
  SHOW(from_neighbour(n * n, c[0]));
  SHOW(falling(n, c[0], 6, 0.16));
}
