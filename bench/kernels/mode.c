// Multiplies a tensor of rank 3 by a matrix, along its first index.
#include "driver.h"

KERNEL void mode(long n, double *out, const double *tensor, const double *matrix) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++) {
        double sum = 0;
        for (long p = 0; p < n; p++)
          sum += matrix[i * n + p] * tensor[(p * n + j) * n + k];
        out[(i * n + j) * n + k] = sum;
      }
}

void run(int n) {
  double *out = doubles(n * n * n), *tensor = doubles(n * n * n), *matrix = doubles(n * n);
  MEASURE(mode(n, out, tensor, matrix));
}
