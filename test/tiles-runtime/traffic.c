// What plans achieve on scima, and that the report has each staged nest once.
// RUN: clang-22 -O2 -I%build/include -DPLAIN %s -o %t.plain && %t.plain > %t.expected
// RUN: pagelane-cc -O2 -fverify-intermediate-code --machine=scima %s -o %t
// RUN: env PAGELANE_REPORT=%t.json %t 2>&1 | diff - %t.expected
// RUN: python3 %S/Inputs/limits.py %t.json %s

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef PLAIN
#include <stdlib.h>
#define scm_alloc malloc
#define scm_free free
#else
#include <scm.h>
#endif

#define KERNEL __attribute__((noinline))

enum { N = 400, LONG = N * N, RESIDENT = 4000 };

static double a[LONG], b[LONG], c[LONG];

// LIMIT product: offchip_bytes / 8 <= 1.5 * 2 * 400**3 / 6144**0.5
// LIMIT product: stalls < cycles / 100 and cycles < 2.5 * 400**3 and flops >= 2 * 400**3
// LIMIT product: line == 29 and names == ["x", "y", "z"]
KERNEL void product(long n, double *z, const double *x, const double *y) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < n; k++)
      for (long j = 0; j < n; j++)
        z[i * n + j] += x[i * n + k] * y[k * n + j];
}

// What is overwritten is not loaded.
// LIMIT triad: 24 * 400**2 <= offchip_bytes < 25 * 400**2 and 24 * 400**2 / 4 > 0.85 * cycles
KERNEL void triad(long n, double *z, const double *x, const double *y) {
  for (long i = 0; i < n; i++)
    z[i] = x[i] + 0.5 * y[i];
}

// All eight steps pass over the array once, and the overlap of tiles is not moved again.
// LIMIT smooth: offchip_bytes < 16.1 * 400**2 and stalls < cycles / 100
KERNEL void smooth(long n, double *x) {
  for (int step = 0; step < 8; step++)
    for (long i = 1; i < n - 1; i++)
      x[i] = (x[i - 1] + x[i] + x[i + 1]) / 4;
}

// Three parts of one array stay on chip together.
// LIMIT eliminate: cache_misses < 200 and offchip_bytes / 8 < 200**3 / 3 / 8
KERNEL void eliminate(long n, double *x) {
  for (long k = 0; k < n; k++)
    for (long i = k + 1; i < n; i++)
      for (long j = k + 1; j < n; j++)
        x[i * n + j] -= x[i * n + k] * x[k * n + j] / 4096;
}

// An array that is on chip already stays there, and the other streams through the room that is left.
// LIMIT fill: 8 * 4000 <= offchip_bytes < 9 * 4000 and page_loads > 0 and page_stores == 0
KERNEL void fill(long n, double *resident, const double *x) {
  for (long i = 0; i < n; i++)
    resident[i] = x[i] + 1;
}

static void show(const double *x, long count) {
  uint64_t hash = 0, bits;
  for (long i = 0; i < count; i++) {
    memcpy(&bits, &x[i], sizeof bits);
    hash = hash * 31 + bits;
  }
  printf("%jx\n", (uintmax_t)hash);
}

int main(void) {
  for (long i = 0; i < LONG; i++) {
    a[i] = (double)(i % 17) / 16;
    b[i] = (double)(i % 13) / 12;
  }
  product(N, c, a, b);
  triad(LONG, a, b, c);
  smooth(LONG, c);
  eliminate(N / 2, b);
  double *resident = scm_alloc(RESIDENT * sizeof *resident);
  fill(RESIDENT, resident, c);
  show(resident, RESIDENT);
  scm_free(resident);
  show(a, LONG);
  show(b, LONG);
  show(c, LONG);
}
