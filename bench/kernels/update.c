// Adds a product of oblong matrices to a third, row by row.
#include "driver.h"

KERNEL void update(int n, int m, int depth, double c[n][m], double a[n][depth],
                   double b[depth][m]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < depth; k++)
      for (int j = 0; j < m; j++)
        c[i][j] += a[i][k] * b[k][j];
}

void run(int n) {
  int m = n + 14, depth = n + 6;
  void *c = doubles(n * m), *a = doubles(n * depth), *b = doubles(depth * m);
  MEASURE(update(n, m, depth, c, a, b));
}
