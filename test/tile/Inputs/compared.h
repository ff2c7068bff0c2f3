// For a program whose output is compared with plain clang's: SHOW(call) prints a digest of `c`.
#ifndef PAGELANE_TEST_TILE_COMPARED_H
#define PAGELANE_TEST_TILE_COMPARED_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 61 };
static double a[N][N], b[N][N], c[N][N];

#define APART __attribute__((noinline))
#define SHOW(call) (fill(), call, show(#call))

APART static void fill(void) {
#pragma scm off
  for (int i = 0; i < N * N; i++) {
    a[i / N][i % N] = 1.0 / (1.1 + i / 7.0);
    b[i / N][i % N] = 1.0 / (1 + i % 17);
    c[i / N][i % N] = 1.0 / (1 + i);
  }
}

APART static void show(const char *name) {
  uint64_t digest = 0, bits;
  for (int i = 0; i < N * N; i++) {
    memcpy(&bits, &c[i / N][i % N], sizeof bits);
    digest = (digest ^ digest >> 29) * 1099511628211 + bits;
  }
  printf("%s: %llx\n", name, (unsigned long long)digest);
}

#endif
