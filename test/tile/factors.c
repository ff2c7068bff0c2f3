// What is the same in all lanes of a register block is computed once, before its VP loop.
// RUN: pagelane-cc -O2 -mavx2 -mfma -S -emit-llvm %s -o - | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

// CHECK-LABEL: define {{.*}} @scaled.kernel(
// CHECK: alloca [{{[0-9]+}} x double]
// CHECK: fmul <4 x double>
// CHECK: phi <4 x double>
// CHECK-NOT: fmul {{<|d}}
// CHECK: call <4 x double> @llvm.fmuladd
static void scaled(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  MATRIX(c);
  long n = in->n / 40, m = in->m / 20, p = in->p;
  double alpha = in->n * 0.37;
  // The tile is longer than a table.
#pragma scm tile(9, 1000, 20)
  FOR (long i = 0; i < n; i++)
    FOR (long k = 0; k < p; k++)
      FOR (long j = 0; j < m; j++)
        W(a[i][j]) += alpha * R(b[i][k]) * R(c[k][j]);
}

// Here the factor's elements are results of the same nest.
static void solved(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  long n = in->n, m = in->m;
#pragma scm tile(16, 16, 16)
  FOR (long i = 0; i < n; i++)
    FOR (long j = 0; j < m; j++)
      FOR (long k = 0; k < j; k++)
        W(a[i][j]) -= 0.1 * R(a[i][k]) * R(b[k][j]);
}

// A factor that the nest may not read is left in its branch.
static void chosen(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  MATRIX(c);
  long n = in->n, m = in->m, p = in->p;
#pragma scm tile(9, 7, 20)
  FOR (long i = 0; i < n; i++)
    FOR (long k = 0; k < p; k++)
      FOR (long j = 0; j < m; j++)
        W(a[i][j]) += R(c[k][j]) > 0.99 ? 3 * R(b[i][k]) : 1;
}

LIST(NEST(scaled, 600, RANK(2), RANK(2), RANK(2)), NEST(solved, 60, RANK(2), RANK(2)),
     NEST(chosen, 40, RANK(2), RANK(2), RANK(2)));
