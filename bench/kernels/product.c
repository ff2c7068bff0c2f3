// The textbook matrix product, with a sum in a scalar and flat indices.
#include "driver.h"

KERNEL void product(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void run(int n) {
  double *c = doubles(n * n), *a = doubles(n * n), *b = doubles(n * n);
  MEASURE(product(n, c, a, b));
}
