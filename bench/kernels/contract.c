// Contracts two tensors of rank 4 over two indices.
#include "driver.h"

KERNEL void contract(int n, double c[n][n][n][n], double a[n][n][n][n], double b[n][n][n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        for (int l = 0; l < n; l++)
          for (int p = 0; p < n; p++)
            for (int q = 0; q < n; q++)
              c[i][j][k][l] += a[i][p][k][q] * b[q][j][p][l];
}

void run(int n) {
  int count = n * n * n * n;
  void *c = doubles(count), *a = doubles(count), *b = doubles(count);
  MEASURE(contract(n, c, a, b));
}
