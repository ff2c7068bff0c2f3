// The mean and the variance of each column of a table.
#include "driver.h"

KERNEL void columns(int height, int width, double *means, double *variances, const double *table) {
  for (int j = 0; j < width; j++) {
    double sum = 0, squares = 0;
    for (int i = 0; i < height; i++)
      sum += table[i * width + j];
    means[j] = sum / height;
    for (int i = 0; i < height; i++) {
      double gap = table[i * width + j] - means[j];
      squares += gap * gap;
    }
    variances[j] = squares / height;
  }
}

void run(int n) {
  double *means = doubles(n), *variances = doubles(n), *table = doubles(n * n);
  MEASURE(columns(n, n, means, variances, table));
}
