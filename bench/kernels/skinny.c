// A product in which the sizes that THIN has a bit for are `n`, and the others are large.
#include "driver.h"

#ifndef THIN
#define THIN 1
#endif

KERNEL void skinny(int height, int width, int depth, double *c, const double *a, const double *b) {
  for (int i = 0; i < height; i++)
    for (int j = 0; j < width; j++)
      for (int k = 0; k < depth; k++)
        c[i * width + j] += a[i * depth + k] * b[k * width + j];
}

void run(int n) {
  int large = THIN & (THIN - 1) ? 2000 : 150;
  int height = THIN & 1 ? n : large, width = THIN & 2 ? n : large, depth = THIN & 4 ? n : large;
  double *c = doubles(height * width), *a = doubles(height * depth), *b = doubles(depth * width);
  MEASURE(skinny(height, width, depth, c, a, b));
}
