// Evaluates a polynomial at every element of an array, in place. With two buffers the next page
// arrives while this one is being computed; -DBUFFERS=1 shows what waiting for it costs.
#include <stdio.h>

#ifndef BUFFERS
#define BUFFERS 2
#endif

enum { N = 60001, PAGE = 512, ROUNDS = 8 };

static double values[N];

static void evaluate(void) {
#pragma scm begin(values, PAGE, 0) buffers(BUFFERS)
  for (long start = 0; start < N; start += PAGE) {
    long end = start + PAGE < N ? start + PAGE : N;
#pragma scm load(values, start, PAGE)
#if BUFFERS == 2
#pragma scm prefetch(values, start + PAGE, PAGE)
#endif
    for (long i = start; i < end; i++) {
      double v = values[i];
      values[i] = ((0.125 * v - 0.25) * v + 0.5) * v + 0.25;
    }
#pragma scm store(values)
  }
#pragma scm end(values)
}

int main(void) {
  for (int i = 0; i < N; i++)
    values[i] = (i & 63) / 64.0;
  for (int round = 0; round < ROUNDS; round++)
    evaluate();
  double total = 0;
  for (int i = 0; i < N; i++)
    total += values[i];
  printf("total: %.17g\n", total);
}
