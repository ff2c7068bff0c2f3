// Gaussian elimination in place, without pivoting.
#include "driver.h"

KERNEL void lu(long n, double *a) {
  for (long k = 0; k < n; k++)
    for (long i = k + 1; i < n; i++) {
      double factor = a[i * n + k] /= a[k * n + k];
      for (long j = k + 1; j < n; j++)
        a[i * n + j] -= factor * a[k * n + j];
    }
}

void run(int n) {
  void *a = dominant(n);
  MEASURE(lu(n, a));
}
