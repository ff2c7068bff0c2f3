// The boxes of several parts of one array meet in some tiles.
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

// One part reads what both triangles write.
static void two_triangles(Arguments *in) {
  MATRIX(a);
  int n = in->n;
#pragma scm tile(1, 1, 3)
  FOR (int i = 0; i < n; i++)
    FOR (int j = 0; j <= i; j++) {
      W(a[i][j]) += R(a[i][i]) / 4;
      FOR (int k = j + 1; k < n; k++)
        W(a[j][k]) -= R(a[j][i]) * R(a[k][i]) / 16;
    }
}

// The corner of the written part's box lies before the first element that it uses.
static void corner_is_read(Arguments *in) {
  MATRIX(a);
  int n = in->n;
#pragma scm tile(40, 40)
  FOR (int i = 0; i < n; i++)
    FOR (int j = n - 1 - i; j < n; j++)
      W(a[i][j]) += R(a[0][i]) / 4;
}

LIST(NEST(two_triangles, 27, RANK(2)), NEST(corner_is_read, 12, RANK(2)),
     NEST(diagonal_last, 40, RANK(2), RANK(2)));
