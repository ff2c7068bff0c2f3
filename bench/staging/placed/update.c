// The kernel update by hand: a tile of the result stays on chip while panels of the factors pass.
#include "../../kernels/driver.h"

#include <sys/param.h>

// A block of sums stays in registers.
enum { TILE = 24, PANEL = 42, BLOCK = 4 };

#define UNROLLED(counter, count)                                                                   \
  _Pragma("unroll") for (int counter = 0; counter < (count); counter++)
#define ADD_BLOCK(height, width)                                                                   \
  do {                                                                                             \
    double sums[height][width];                                                                    \
    UNROLLED(y, height) UNROLLED(x, width) sums[y][x] = c[i + y][j + x];                           \
    _Pragma("unroll 4") for (long k = start; k < start + deep; k++) UNROLLED(y, height)            \
        UNROLLED(x, width) sums[y][x] += a[i + y][k] * b[k][j + x];                                \
    UNROLLED(y, height) UNROLLED(x, width) c[i + y][j + x] = sums[y][x];                           \
  } while (0)
#define ADD_ROWS(height)                                                                           \
  do {                                                                                             \
    long j = left;                                                                                 \
    for (; j + BLOCK <= left + wide; j += BLOCK)                                                   \
      ADD_BLOCK(height, BLOCK);                                                                    \
    for (; j < left + wide; j++)                                                                   \
      ADD_BLOCK(height, 1);                                                                        \
  } while (0)

KERNEL void update(long n, long m, long depth, double c[n][m], double a[n][depth],
                   double b[depth][m]) {
#pragma scm begin(c, TILE, TILE, 0, 0)
#pragma scm begin(a, TILE, PANEL, 0, 0) buffers(2)
#pragma scm begin(b, PANEL, TILE, 0, 0) buffers(2)
  for (long top = 0; top < n; top += TILE)
    for (long left = 0; left < m; left += TILE) {
      long high = MIN(TILE, n - top), wide = MIN(TILE, m - left);
#pragma scm load(c, top, left, high, wide)
      for (long start = 0; start < depth; start += PANEL) {
        long deep = MIN(PANEL, depth - start), next = MIN(PANEL, depth - start - deep);
#pragma scm load(a, top, start, high, deep)
#pragma scm load(b, start, left, deep, wide)
        if (next) {
#pragma scm prefetch(a, top, start + PANEL, high, next)
#pragma scm prefetch(b, start + PANEL, left, next, wide)
        }
        long i = top;
        for (; i + BLOCK <= top + high; i += BLOCK)
          ADD_ROWS(BLOCK);
        for (; i < top + high; i++)
          ADD_ROWS(1);
      }
#pragma scm store(c)
    }
#pragma scm end(a)
#pragma scm end(b)
#pragma scm end(c)
}

void run(int n) {
  int m = n + 14, depth = n + 6;
  void *c = doubles(n * m), *a = doubles(n * depth), *b = doubles(depth * m);
  MEASURE(update(n, m, depth, c, a, b));
}
