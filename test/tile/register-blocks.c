// Several rows of a product run side by side, and their sums stay in registers along the inner loop.
// RUN: pagelane-cc -O2 -mavx2 -mfma -S -emit-llvm %s -o - | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

// CHECK-LABEL: define {{.*}} @product.kernel(
// CHECK-COUNT-4: phi <4 x double>
// CHECK-NOT: store
// CHECK: call <4 x double> @llvm.fmuladd
// CHECK-NOT: store
// CHECK: call <4 x double> @llvm.fmuladd
// CHECK-NOT: store
// CHECK: call <4 x double> @llvm.fmuladd
// CHECK-NOT: store
// CHECK: call <4 x double> @llvm.fmuladd
// CHECK-NOT: store
// CHECK: br
static void product(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  MATRIX(c);
  long n = in->n, m = in->m, p = in->p;
  FOR (long i = 0; i < n; i++)
    FOR (long k = 0; k < p; k++)
      FOR (long j = 0; j < m; j++)
        W(a[i][j]) += R(b[i][k]) * R(c[k][j]);
}

// Here a sum may never change, and must then not be stored.
static void guarded(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  MATRIX(c);
  long n = in->n, m = in->m, p = in->p;
#pragma scm tile(9, 5, 7)
  FOR (long i = 0; i < n; i++)
    FOR (long j = 0; j < m; j++)
      FOR (long k = 0; k < p; k++)
        if (R(b[i][k]) > 0.97)
          W(a[i][j]) += R(c[k][j]);
}

// The first statement to use the sum runs in only one row.
static void one_row(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  long n = in->n, m = in->m;
#pragma scm tile(9, 5, 7)
  FOR (long i = 0; i < n; i++)
    FOR (long j = 0; j < n; j++)
      FOR (long k = 0; k < m; k++) {
        if (i == 4)
          W(a[j][i]) /= 2;
        W(a[j][i]) += R(b[i][k]);
      }
}

LIST(NEST(one_row, 30, RANK(2), RANK(2)), NEST(product, 45, RANK(2), RANK(2), RANK(2)),
     NEST(guarded, 45, RANK(2), RANK(2), RANK(2)));
