// Makes a stream from two others, by walking pointers.
#include "driver.h"

KERNEL void triad(int n, double *out, const double *x, const double *y) {
  for (const double *end = x + n; x != end;)
    *out++ = *x++ + 3 * *y++;
}

void run(int n) {
  double *out = doubles(n), *x = doubles(n), *y = doubles(n);
  MEASURE(triad(n, out, x, y));
}
