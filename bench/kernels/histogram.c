// Sums weights into bins.
#include "driver.h"

enum { BINS = 2048 };

KERNEL void histogram(int n, double *bins, const int *keys, const double *weights) {
  for (int i = 0; i < n; i++)
    bins[keys[i] & (BINS - 1)] += weights[i];
}

void run(int n) {
  double *bins = doubles(BINS), *weights = doubles(n);
  int *keys = ints_below(1 << 20, n);
  MEASURE(histogram(n, bins, keys, weights));
}
