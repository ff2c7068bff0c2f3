// The kernel axpy, with double buffers placed by hand.
#include "../../kernels/driver.h"

#include <sys/param.h>

enum { PAGE = 512 };

KERNEL void axpy(long n, double *y, double factor, const double *x) {
#pragma scm begin(x, PAGE, 0) buffers(2)
#pragma scm begin(y, PAGE, 0) buffers(2)
  for (long start = 0; start < n; start += PAGE) {
    long count = MIN(PAGE, n - start), next = MIN(PAGE, n - start - count);
#pragma scm load(x, start, count)
#pragma scm load(y, start, count)
    if (next) {
#pragma scm prefetch(x, start + PAGE, next)
#pragma scm prefetch(y, start + PAGE, next)
    }
#pragma clang loop unroll_count(4)
    for (long i = start; i < start + count; i++)
      y[i] += factor * x[i];
#pragma scm store(y)
  }
#pragma scm end(x)
#pragma scm end(y)
}

void run(int n) {
  double *y = doubles(n), *x = doubles(n);
  MEASURE(axpy(n, y, 0.7, x));
}
