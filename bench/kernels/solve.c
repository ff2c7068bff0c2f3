// Solves an upper triangular system for many right-hand sides, from the last row up.
#include "driver.h"

KERNEL void solve(int n, int m, double u[n][n], double x[n][m]) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < m; j++) {
      double rest = x[i][j];
      for (int k = i + 1; k < n; k++)
        rest -= u[i][k] * x[k][j];
      x[i][j] = rest / u[i][i];
    }
}

void run(int n) {
  void *u = dominant(n), *x = doubles(n * (n + 4));
  MEASURE(solve(n, n + 4, u, x));
}
