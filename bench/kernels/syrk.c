// Adds the product of a matrix and its transpose to a lower triangle.
#include "driver.h"

KERNEL void syrk(int n, double c[n][n], double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[j][k];
}

void run(int n) {
  void *c = doubles(n * n), *a = doubles(n * n);
  MEASURE(syrk(n, c, a));
}
