// Without vectors, a block of 4 by 4 sums stays in registers.
// RUN: pagelane-cc -O2 --machine=scima -S -emit-llvm %s -o - | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

// CHECK-LABEL: define {{.*}} @product.kernel(
// CHECK-COUNT-16: phi double
// CHECK-NOT: store double
// CHECK-COUNT-16: call double @llvm.fmuladd
static void product(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  MATRIX(c);
  long n = in->n, m = in->m, p = in->p;
#pragma scm tile(9, 5, 7)
  FOR (long i = 0; i < n; i++)
    FOR (long k = 0; k < p; k++)
      FOR (long j = 0; j < m; j++)
        W(a[i][j]) += R(b[i][k]) * R(c[k][j]);
}

LIST(NEST(product, 45, RANK(2), RANK(2), RANK(2)));
