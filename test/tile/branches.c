// One arm of a branch may change what the branch tested. The other arm must still not run.
// RUN: %run_staged

#include "Inputs/by-hand.h"

static void on_element(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  int n = in->n, m = in->m;
#pragma scm tile(5, 3)
  FOR (int i = 0; i < n; i++)
    FOR (int j = 0; j < m; j++)
      if (R(a[j][i]) > 0)
        W(a[j][i]) -= 1;
      else if (R(a[j][i]) < -0.5)
        W(a[j][i]) /= 8;
      else
        W(b[j][i]) = 2;
}

static void on_scalar(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  VECTOR(c);
  int n = in->n, m = in->m;
#pragma scm tile(5, 3)
  FOR (int i = 0; i < n; i++) {
    double level = 0;
    FOR (int j = 0; j < m; j++)
      if (level > 0)
        level -= 1 + R(a[j][i]);
      else
        level += 1 + R(b[j][i]);
    W(c[i]) += level;
  }
}

// In the first iteration of the loop that stays in order, nothing of b is read.
static void sometimes_unread(Arguments *in) {
  MATRIX(a);
  MATRIX(b);
  long n = in->n, p = in->p;
#pragma scm tile(9, 1, 2)
  FOR (long i = 0; i < n; i++)
    FOR (long j = 0; j < p; j++) {
      FOR (long k = 2; k < p; k++)
        W(a[i][k]) = 1;
      FOR (long k = 1; k < n; k++)
        FOR (long l = 1; l < n; l++)
          W(a[k][i]) -= j < k ? R(a[k][i]) / 4 : R(b[j][i]);
    }
}

LIST(NEST(sometimes_unread, 12, RANK(2), RANK(2)), NEST(on_element, 50, RANK(2), RANK(2)),
     NEST(on_scalar, 50, RANK(2), RANK(2), RANK(1)));
