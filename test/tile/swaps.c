// A time loop that swaps its arrays is unrolled, and then tiled in time.
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %run_staged

// Small sizes run the loop as it was written, and not the unrolled one.
// RUN: %staged_ir | opt -S -passes=verify,simplifycfg | FileCheck %s --check-prefix=IR
// IR: @two_arrays.staged
// IR-NOT: %niter = phi
// IR-NOT: __pagelane_is_unrolled

#include "Inputs/by-hand.h"

static void two_arrays(Arguments *in) {
  double *old = in->a.data, *next = in->b.data;
  int n = in->n, steps = 2 + in->m % 7;
#pragma scm tile(2, 7)
  // CHECK: staged nest: tiles over {{.*}}, skewed_i
  FOR (int step = 0; step < steps; step++) {
    FOR (int i = 1; i < n - 1; i++)
      W(next[i]) = 0.4 * R(old[i - 1]) + 0.5 * R(old[i + 1]);
    double *spare = old;
    old = next;
    next = spare;
  }
  in->results[0] = old == in->a.data;
}

static void three_arrays(Arguments *in) {
  double *before = in->a.data, *now = in->b.data, *next = in->c.data;
  int n = in->n, steps = 3 + in->m % 7;
#pragma scm tile(2, 9)
  // CHECK: staged nest: tiles over {{.*}}, skewed_i
  FOR (int step = 0; step < steps; step++) {
    FOR (int i = 1; i < n - 1; i++)
      W(next[i]) = 0.4 * (R(now[i - 1]) + R(now[i + 1])) - R(before[i]);
    double *spare = before;
    before = now;
    now = next;
    next = spare;
  }
  in->results[0] = (now == in->a.data) + 2 * (now == in->b.data);
}

LIST(NEST(two_arrays, 900, RANK(1), RANK(1)), NEST(three_arrays, 900, RANK(1), RANK(1), RANK(1)));
