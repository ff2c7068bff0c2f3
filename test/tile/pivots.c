// A tile is cut just beside a row or column that it both reads and writes, wherever that lies.
// RUN: %run_staged

#include "Inputs/by-hand.h"

static void closure(Arguments *in) {
  MATRIX(a);
  int n = in->n;
#pragma scm tile(1, 40, 70)
  FOR (int k = 0; k < n; k++)
    FOR (int i = 0; i < n; i++)
      FOR (int j = 0; j < n; j++)
        W(a[i][j]) = 0.5 * R(a[i][j]) + 0.1 * R(a[i][k]) * R(a[k][j]);
}

LIST(NEST(closure, 90, RANK(2)));
