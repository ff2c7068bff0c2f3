// A filter with a finite response, along a long signal.
#include "driver.h"

KERNEL void fir(int n, int taps, float *out, const float *in, const float *weights) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < taps; k++)
      sum += weights[k] * in[i + k];
    out[i] = sum;
  }
}

void run(int n) {
  int taps = 21;
  float *out = floats(n), *in = floats(n + taps), *weights = floats(taps);
  MEASURE(fir(n, taps, out, in, weights));
}
