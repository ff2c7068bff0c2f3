// Rotates the three indices of a tensor.
#include "driver.h"

KERNEL void permute(int n, float to[n][n][n], float from[n][n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        to[i][j][k] = from[k][i][j];
}

void run(int n) {
  void *to = floats(n * n * n), *from = floats(n * n * n);
  MEASURE(permute(n, to, from));
}
