// The kernel matvec by hand: the vector stays on chip, and the rows stream past it.
#include "../../kernels/driver.h"

KERNEL void matvec(long n, double *y, const double *a, const double *x) {
#pragma scm begin(x, n, 0)
#pragma scm begin(a, n, 0) buffers(2)
#pragma scm begin(y, n, 0)
#pragma scm load(x, 0, n)
#pragma scm load(y, 0, n)
  for (long i = 0; i < n; i++) {
#pragma scm load(a, i *n, n)
    if (i + 1 < n) {
#pragma scm prefetch(a, i *n + n, n)
    }
    double sum = 0;
#pragma clang loop unroll_count(8)
    for (long j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
#pragma scm store(y)
#pragma scm end(x)
#pragma scm end(a)
#pragma scm end(y)
}

void run(int n) {
  double *y = doubles(n), *a = doubles(n * n), *x = doubles(n);
  MEASURE(matvec(n, y, a, x));
}
