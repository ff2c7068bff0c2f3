// The shortest paths of two steps: a product with minimum and sum for sum and product.
#include "driver.h"

KERNEL void min_plus(int n, float best[n][n], float first[n][n], float second[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float least = 1e30F;
      for (int k = 0; k < n; k++) {
        float length = first[i][k] + second[k][j];
        if (length < least)
          least = length;
      }
      best[i][j] = least;
    }
}

void run(int n) {
  void *best = floats(n * n), *first = floats(n * n), *second = floats(n * n);
  MEASURE(min_plus(n, best, first, second));
}
