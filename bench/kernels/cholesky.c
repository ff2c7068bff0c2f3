// Cholesky's factorization in place, column by column.
#include "driver.h"

#include <math.h>

KERNEL void cholesky(int n, double a[n][n]) {
  for (int j = 0; j < n; j++) {
    for (int i = j; i < n; i++)
      for (int k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[j][k];
    a[j][j] = sqrt(a[j][j]);
    for (int i = j + 1; i < n; i++)
      a[i][j] /= a[j][j];
  }
}

void run(int n) {
  void *a = dominant(n);
  MEASURE(cholesky(n, a));
}
