// The inner product of two streams.
#include "driver.h"

KERNEL double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

void run(int n) {
  double *sum = doubles(1), *x = doubles(n), *y = doubles(n);
  MEASURE(*sum = dot(n, x, y));
}
