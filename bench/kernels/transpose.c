// Transposes an oblong matrix into another.
#include "driver.h"

KERNEL void transpose(int n, int m, double *to, const double *from) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      to[j * n + i] = from[i * m + j];
}

void run(int n) {
  int m = n + 30;
  double *to = doubles(n * m), *from = doubles(n * m);
  MEASURE(transpose(n, m, to, from));
}
