// Reads at subscripts that depend on data run in lanes, unless they meet what the nest writes.
// RUN: %run_on_unit | FileCheck %s
// RUN: pagelane-cc -O2 --machine=ap1000 --print-plan -c %s -o %t.o | FileCheck %s --check-prefix=PLAN

#include "Inputs/compared.h"

static int order[N * N];

APART static void gather(int n, double *y, const double *x, const int *column) {
  // PLAN: y[i] = {{.*}}*(x + column[i])
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
  for (int i = 0; i < n; i++)
    y[i] += x[column[i]];
}

APART static void padded_rows(int n, int width, double *y, const double *values, const double *x,
                              const int *column) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: {{.*}} i in lanes
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < width; k++)
      sum += values[i * width + k] * x[column[i * width + k]];
    y[i] = sum;
  }
}

// Only where the test holds is the subscript within the array.
APART static void guarded(int n, double *restrict y, const double *restrict x, const int *column) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
  for (int i = 0; i < n; i++)
    if (column[i] % 2)
      y[i] = x[column[i] + (column[i] % 2 - 1) * 100000000L];
}

APART static void twice(int n, double *y, const double *x, const int *column) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged: an indexed read might meet what the nest writes
  for (int i = 0; i < n; i++)
    y[i] = x[column[column[i]]];
}

APART static void scatter(int n, double *y, const double *x, const int *column) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged: a subscript depends on data
  for (int i = 0; i < n; i++)
    y[column[i]] += x[i];
}

int main(int count, char **words) {
  int n = N - 1 + count;
  for (int i = 0; i < n * n; i++)
    order[i] = i * i % 997;
  SHOW(gather(n * n, c[0], a[0], order));
  SHOW(gather(n * n, c[0], c[0], order));
  // The greatest subscript is 996, so these differ in whether one element is shared.
  SHOW(gather(2000, c[0] + 996, c[0], order));
  SHOW(gather(2000, c[0] + 997, c[0], order));
  SHOW(padded_rows(n, 7, c[0], a[0], b[0], order));
  SHOW(padded_rows(n, 7, c[0], a[0], c[0], order));
  SHOW(guarded(n * n, c[0], a[0], order));
  SHOW(twice(n * n, c[0], c[0], order));
  SHOW(scatter(n * n, c[0], a[0], order));
}
