// Nests that do more, or less, than their loads and stores suggest.
// RUN: clang-22 -O2 -w %s -lm -o %t && %t > %t.expected
// RUN: for machine in host scima; do pagelane-cc -O2 --machine=$machine -fverify-intermediate-code \
// RUN:   -Rpass=pagelane-stage -Rpass-missed=pagelane-stage %s -o %t 2>&1 | FileCheck %s && \
// RUN:   %t | diff %t.expected - || exit 1; done

#include "Inputs/compared.h"

#include <errno.h>
#include <math.h>

// The sum cannot live in `c`, since some sums never get there.
APART static void some_sums_dropped(int n) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = i < 20 ? a[i][j] / 3 : b[i][j] / 5;
      for (int k = 0; k < n; k++)
        sum += a[i][k] * b[k][j];
      if (i < 20)
        c[i][j] = sum;
    }
}

APART static void reads_errno(int n) {
  errno = 0;
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} not staged: it uses errno
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[j][i] = log(b[j][i] - 0.06);
      c[j][i] = errno;
    }
}

typedef double Four __attribute__((vector_size(32)));

APART static void takes_wide_value(int n, double x) {
  Four weights = {x, 2 * x, 3 * x, 4 * x};
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} not staged: it computes with vectors
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = weights[j & 3] * a[j][i] + x;
}

__attribute__((target("fma"))) static double fused(double x, double y, double z) {
  return x * y + z;
}

APART static void calls_other_target(int n) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} not staged: it calls a function
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = fused(a[j][i], b[j][i], c[j][i]);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] *= 3;
}

int main(int count, char **words) {
  int n = N - 1 + count;
  SHOW(some_sums_dropped(n));
  SHOW(reads_errno(n));
  SHOW(takes_wide_value(n, count));
  SHOW(calls_other_target(n));
}
