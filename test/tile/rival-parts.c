// Two parts of one array are both written, and meet in some tiles.
// RUN: %run_staged

#include "Inputs/by-hand.h"

static void diagonal_last(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n;
#pragma scm tile(3, 1)
  FOR (int i = 0; i < n; i++) {
    double sum = 0;
    FOR (int j = 0; j < n; j++)
      W(a[j][i]) = sum += R(b[j][i]);
    W(a[i][i]) += sum;
  }
}

LIST(NEST(diagonal_last, 40, RANK(2), RANK(2)));
