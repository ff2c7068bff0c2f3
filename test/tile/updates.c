// Integer maxima into one element may be taken in any order, which frees a recurrence over ranges.
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %run_staged

#include "Inputs/by-hand.h"

#define INTEGERS {sizeof(int), 2, 1, false}

static int larger(int a, int b) { return a >= b ? a : b; }
static int smaller(int a, int b) { return a < b ? a : b; }

static void best_split(Arguments *in) {
  int (*best)[in->a.width] = in->a.data;
  int n = in->n;
#pragma scm tile(9, 19, 5)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: tiles over j, k; j in lanes
  FOR (int i = n - 1; i >= 0; i--)
    FOR (int j = i + 1; j < n; j++) {
      W(best[i][j]) = larger(R(best[i][j]), R(best[i][j - 1]) ^ 3);
      FOR (int k = i + 1; k < j; k++)
        W(best[i][j]) = larger(R(best[i][k]) ^ R(best[k + 1][j]), R(best[i][j]));
    }
}

// A minimum and a maximum do not commute.
static void mixed(Arguments *in) {
  int (*best)[in->a.width] = in->a.data;
  int n = in->n;
#pragma scm tile(9, 19, 5)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: tiles over minus_i, j
  FOR (int i = n - 1; i >= 0; i--)
    FOR (int j = i + 1; j < n; j++) {
      W(best[i][j]) = smaller(R(best[i][j]), R(best[i][j - 1]) ^ 3);
      FOR (int k = i + 1; k < j; k++)
        W(best[i][j]) = larger(R(best[i][k]) ^ R(best[k + 1][j]), R(best[i][j]));
    }
}

LIST(NEST(best_split, 50, INTEGERS), NEST(mixed, 50, INTEGERS));
