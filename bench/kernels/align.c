// The table of edit distances between two strings: a wavefront.
#include "driver.h"

KERNEL void align(int n, int cost[n + 1][n + 1], const int *left, const int *right) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++) {
      int swap = cost[i - 1][j - 1] + (left[i - 1] != right[j - 1]);
      int skip = (cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1]) + 1;
      cost[i][j] = swap < skip ? swap : skip;
    }
}

void run(int n) {
  void *cost = ints_below(n, (n + 1) * (n + 1));
  int *left = ints_below(4, n), *right = ints_below(4, n);
  MEASURE(align(n, cost, left, right));
}
