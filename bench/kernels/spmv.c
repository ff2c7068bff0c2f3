// A sparse matrix in compressed rows, times a vector.
#include "driver.h"

KERNEL void spmv(int n, double *y, const int *starts, const int *columns, const double *values,
                 const double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++)
      sum += values[k] * x[columns[k]];
    y[i] = sum;
  }
}

void run(int n) {
  int *starts = row_starts(n, 43), *columns = ints_below(n, starts[n]);
  double *y = doubles(n), *values = doubles(starts[n]), *x = doubles(n);
  MEASURE(spmv(n, y, starts, columns, values, x));
}
