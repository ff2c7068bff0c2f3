// Convolves an image with a 5 by 5 mask.
#include "driver.h"

KERNEL void blur(int height, int width, float *out, const float *in, const float *mask) {
  for (int y = 2; y < height - 2; y++)
    for (int x = 2; x < width - 2; x++) {
      float sum = 0;
      for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
          sum += mask[(dy + 2) * 5 + dx + 2] * in[(y + dy) * width + x + dx];
      out[y * width + x] = sum;
    }
}

void run(int n) {
  int width = n + 42;
  float *out = floats(n * width), *in = floats(n * width), *mask = floats(25);
  MEASURE(blur(n, width, out, in, mask));
}
