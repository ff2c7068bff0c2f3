// A convolutional layer of a neural network: six loops deep.
#include "driver.h"

KERNEL void layer(int filters, int channels, int n, int side, float out[filters][n][n],
                  float in[channels][n + side - 1][n + side - 1],
                  float weights[filters][channels][side][side]) {
  for (int f = 0; f < filters; f++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        for (int c = 0; c < channels; c++)
          for (int dy = 0; dy < side; dy++)
            for (int dx = 0; dx < side; dx++)
              out[f][y][x] += weights[f][c][dy][dx] * in[c][y + dy][x + dx];
}

void run(int n) {
  int filters = 22, channels = 19, side = 3, padded = n + side - 1;
  void *out = floats(filters * n * n), *in = floats(channels * padded * padded);
  void *weights = floats(filters * channels * side * side);
  MEASURE(layer(filters, channels, n, side, out, in, weights));
}
