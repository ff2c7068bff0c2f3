// Heat along a rod: a stencil in one dimension, copied back after each step.
#include "driver.h"

KERNEL void rod(int steps, int n, double *heat, double *next) {
  for (int step = 0; step < steps; step++) {
    for (int i = 1; i < n - 1; i++)
      next[i] = 0.5 * heat[i] + 0.25 * (heat[i - 1] + heat[i + 1]);
    for (int i = 1; i < n - 1; i++)
      heat[i] = next[i];
  }
}

void run(int n) {
  double *heat = doubles(n), *next = doubles(n);
  MEASURE(rod(37, n, heat, next));
}
