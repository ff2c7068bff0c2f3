// Successive over-relaxation: a stencil in place.
#include "driver.h"

KERNEL void relax(int steps, int n, double *grid) {
  for (int step = 0; step < steps; step++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        int at = i * n + j;
        grid[at] =
            0.3 * (grid[at - n] + grid[at + n] + grid[at - 1] + grid[at + 1]) - 0.2 * grid[at];
      }
}

void run(int n) {
  double *grid = doubles(n * n);
  MEASURE(relax(19, n, grid));
}
