// A vector times a matrix, which is read down its columns.
#include "driver.h"

KERNEL void vecmat(unsigned n, double *y, const double *x, const double *a) {
  for (unsigned j = 0; j < n; j++)
    for (unsigned i = 0; i < n; i++)
      y[j] += x[i] * a[i * n + j];
}

void run(int n) {
  double *y = doubles(n), *x = doubles(n), *a = doubles(n * n);
  MEASURE(vecmat(n, y, x, a));
}
