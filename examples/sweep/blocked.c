// A matrix product that works on one square block of b at a time. The best BLOCK depends on the
// cache; docs/sweep.md searches for it.
#include <stdio.h>
#include <sys/param.h>

#ifndef BLOCK
#define BLOCK 16
#endif

enum { N = 120 };

static double a[N][N], b[N][N], c[N][N];

static void add_block(int first_k, int first_j) {
  for (int i = 0; i < N; i++)
    for (int k = first_k; k < MIN(first_k + BLOCK, N); k++)
      for (int j = first_j; j < MIN(first_j + BLOCK, N); j++)
        c[i][j] += a[i][k] * b[k][j];
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      a[i][j] = i + j;
      b[i][j] = i - j;
    }
  for (int j = 0; j < N; j += BLOCK)
    for (int k = 0; k < N; k += BLOCK)
      add_block(k, j);
  double total = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      total += c[i][j];
  printf("sum of the product: %.17g\n", total);
}
