// A matrix times a vector.
#include "driver.h"

KERNEL void matvec(int n, double *y, const double *a, const double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

void run(int n) {
  double *y = doubles(n), *a = doubles(n * n), *x = doubles(n);
  MEASURE(matvec(n, y, a, x));
}
