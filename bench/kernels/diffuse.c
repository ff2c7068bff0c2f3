// Diffusion in a box: a stencil in three dimensions, whose arrays swap after each step.
#include "driver.h"

KERNEL void diffuse(int steps, int n, double (*from)[n][n], double (*to)[n][n]) {
  for (int step = 0; step < steps; step++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          to[i][j][k] = 0.4 * from[i][j][k] +
                        0.1 * (from[i - 1][j][k] + from[i + 1][j][k] + from[i][j - 1][k] +
                               from[i][j + 1][k] + from[i][j][k - 1] + from[i][j][k + 1]);
    double (*spare)[n][n] = from;
    from = to;
    to = spare;
  }
}

void run(int n) {
  void *from = doubles(n * n * n), *to = doubles(n * n * n);
  MEASURE(diffuse(5, n, from, to));
}
