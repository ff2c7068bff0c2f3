// The distances between all pairs from two sets of points.
#include "driver.h"

#include <math.h>

KERNEL void distances(int n, int dimensions, float *out, const float *p, const float *q) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int d = 0; d < dimensions; d++) {
        float gap = p[i * dimensions + d] - q[j * dimensions + d];
        sum += gap * gap;
      }
      out[i * n + j] = sqrtf(sum);
    }
}

void run(int n) {
  int dimensions = n / 8 + 3;
  float *out = floats(n * n), *p = floats(n * dimensions), *q = floats(n * dimensions);
  MEASURE(distances(n, dimensions, out, p, q));
}
