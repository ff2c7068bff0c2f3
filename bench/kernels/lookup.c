// Maps bytes through a table.
#include "driver.h"

KERNEL void lookup(long n, double *out, const unsigned char *keys, const double *table) {
  for (long i = 0; i < n; i++)
    out[i] = table[keys[i]];
}

void run(int n) {
  double *out = doubles(n), *table = doubles(256);
  unsigned char *keys = bytes(n);
  MEASURE(lookup(n, out, keys, table));
}
