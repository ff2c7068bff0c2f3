// With a vector unit, parallel loops run in lanes, without tiles or copies.
// RUN: %run_on_unit | FileCheck %s --implicit-check-not="tiles over" \
// RUN:   --implicit-check-not="lane by lane"

#include "Inputs/compared.h"

#include <math.h>

typedef double Row[N];

APART static void axpy(int n, double *y, double factor, const double *x) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
  for (int i = 0; i < n; i++)
    y[i] += factor * x[i];
}

#define PRODUCT(name, x, y, z)                                                                     \
  APART static void name(int n, Row *c, Row *a, Row *b) {                                          \
    for (int x = 0; x < n; x++)                                                                    \
      for (int y = 0; y < n; y++)                                                                  \
        for (int z = 0; z < n; z++)                                                                \
          c[i][j] += a[i][k] * b[k][j];                                                            \
  }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} {{i|j}} in lanes
PRODUCT(ijk, i, j, k)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} {{i|j}} in lanes
PRODUCT(ikj, i, k, j)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} {{i|j}} in lanes
PRODUCT(jik, j, i, k)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} {{i|j}} in lanes
PRODUCT(jki, j, k, i)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} {{i|j}} in lanes
PRODUCT(kij, k, i, j)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} {{i|j}} in lanes
PRODUCT(kji, k, j, i)

APART static void matvec(int n, double *y, Row *a, const double *x) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} i in lanes
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i][j] * x[j];
    y[i] += sqrt(sum);
  }
}

// The longer loop makes the longer vectors.
APART static void narrow(int n, Row *c, Row *a) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} i in lanes
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 10; j++)
      c[i][j] = 2 * a[i][j];
}

// Either loop may turn out short.
APART static void oblong(int rows, int columns, Row *c, Row *a) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} j in lanes; or, for longer vectors, {{.*}} i in lanes
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      c[i][j] += a[i][j];
}

// Two loads for each multiply-add would leave the adder waiting.
APART static void weighted(int n, Row *c, Row *a, Row *b) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} j in lanes; 6 values of i side by side
  for (int i = 0; i < 12; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n - 12; k++)
        c[i][j] += a[i + k][j] * b[k][j];
}

APART static void eliminate(int n, Row *a) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} in lanes
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i][k] / (a[k][k] + 2);
      for (int j = k + 1; j < n; j++)
        a[i][j] -= factor * a[k][j];
    }
}

APART static void stencil(int n, Row *to, Row *from) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} j in lanes
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
}

// Neighbouring rows share their loads.
APART static void waves(int n, Row *speed, Row *height) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} j in lanes; 6 values of i side by side
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      speed[i][j] += 0.1 * (height[i - 1][j] + height[i + 1][j] + height[i][j - 1] +
                            height[i][j + 1] - 4 * height[i][j]);
}

APART static void recurrence(int n, double *x) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged: its iterations depend on each other
  for (int i = 1; i < n; i++)
    x[i] += x[i - 1];
}

APART static void few(double *y, const double *x) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged: it is too small
  for (int i = 0; i < 3; i++)
    y[i] += x[i];
}

int main(int count, char **words) {
  int n = N - 1 + count;
  for (int length = 0; length <= n * n; length += 1 + length)
    SHOW(axpy(length, c[0], 0.3, a[0]));
  SHOW(axpy(n, c[0] + 1, 0.3, c[0]));
  SHOW(ijk(n, c, a, b));
  SHOW(ikj(n, c, a, b));
  SHOW(jik(n, c, a, b));
  SHOW(jki(n, c, a, b));
  SHOW(kij(n, c, a, b));
  SHOW(kji(n, c, a, b));
  SHOW(kji(9, c, c, b));
  SHOW(matvec(n, c[0], a, b[0]));
  SHOW(narrow(n, c, a));
  SHOW(oblong(n, 2, c, a));
  SHOW(oblong(2, n, c, a));
  SHOW(weighted(n, c, a, b));
  SHOW(eliminate(n, c));
  SHOW(stencil(n, c, a));
  SHOW(waves(n, c, a));
  SHOW(recurrence(n, c[0]));
  SHOW(few(c[0], a[0]));
}
