// A matrix product whose rows lie behind pointers.
#include "driver.h"

KERNEL void product_rows(int n, double **c, double **a, double **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

void run(int n) {
  double **c = rows(n, n), **a = rows(n, n), **b = rows(n, n);
  MEASURE(product_rows(n, c, a, b));
}
