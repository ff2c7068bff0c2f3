// Heat in a plate whose rows lie behind pointers. The two tables swap after each step.
#include "driver.h"

KERNEL void plate(int steps, int n, double **from, double **to) {
  for (int step = 0; step < steps; step++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
    double **spare = from;
    from = to;
    to = spare;
  }
}

void run(int n) {
  double **from = rows(n, n), **to = rows(n, n);
  MEASURE(plate(40, n, from, to));
}
