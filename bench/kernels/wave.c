// A wave on a membrane: a stencil in two dimensions, with two fields that leapfrog.
#include "driver.h"

KERNEL void wave(int steps, int n, double height[n][n], double speed[n][n]) {
  for (int step = 0; step < steps; step++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        speed[i][j] += 0.1 * (height[i - 1][j] + height[i + 1][j] + height[i][j - 1] +
                              height[i][j + 1] - 4 * height[i][j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        height[i][j] += 0.5 * speed[i][j];
  }
}

void run(int n) {
  void *height = doubles(n * n), *speed = doubles(n * n);
  MEASURE(wave(21, n, height, speed));
}
