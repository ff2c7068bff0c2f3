// Adds a multiple of one stream to another.
#include "driver.h"

KERNEL void axpy(long n, double *y, double factor, const double *x) {
  for (long i = 0; i < n; i++)
    y[i] += factor * x[i];
}

void run(int n) {
  double *y = doubles(n), *x = doubles(n);
  MEASURE(axpy(n, y, 0.7, x));
}
