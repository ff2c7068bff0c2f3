// Running sums down each column of a table, in place.
#include "driver.h"

KERNEL void prefix(int n, float table[n][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++)
      table[i][j] += table[i - 1][j];
}

void run(int n) {
  void *table = floats(n * n);
  MEASURE(prefix(n, table));
}
