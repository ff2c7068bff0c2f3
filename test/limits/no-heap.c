// Staged code does without the heap, or ends with a message.
// RUN: clang-22 -O1 %s -o %t && %t > %t.expected
// DEFINE: %{build} = pagelane-cc -O2 -Wl,--wrap=malloc,--wrap=calloc -DREFUSE %s -o %t
// DEFINE: %{same} = env PAGELANE_REPORT=%t.json OMP_NUM_THREADS=2 %t | diff - %t.expected
// RUN: %{build} && %{same}
// RUN: %{build} --parallel --set=cache.size=32K && %{same}
//
// Tiles for a chip need buffers for rows behind pointers, and the nest may be half done by then.
// RUN: %{build} --set=onchip.size=16K --set=onchip.page=1K --set=cache.size=4K
// RUN: not %t 2>&1 | FileCheck %s --check-prefix=BAND
// BAND: pagelane: error: there is not enough memory for the buffers of a staged nest
// RUN: not %t by-hand 2>&1 | FileCheck %s --check-prefix=HAND
// HAND: pagelane: error: there is not enough memory for scm_alloc
#include <stdio.h>
#include <stdlib.h>
#ifdef REFUSE
#include <scm.h>
#endif

enum { N = 400 };
static unsigned a[N][N], b[N][N], c[N][N], *rows[N], *other_rows[N];
static volatile int refusals;

void *__wrap_malloc(size_t bytes) { return refusals++, NULL; }
void *__wrap_calloc(size_t count, size_t bytes) { return refusals++, NULL; }

__attribute__((noinline)) static void window(int n) {
#pragma scm begin(a, N, 1, 0, 0)
  for (int j = 0; j < n; j++) {
#pragma scm load(a, 0, j, N, 1)
    for (int i = 1; i < n; i++)
      a[i][j] += a[i - 1][j];
#pragma scm store(a)
  }
#pragma scm end(a)
}

__attribute__((noinline)) static void product(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// Rows that alternate in memory take a list on the heap to tell apart.
__attribute__((noinline)) static void transpose(int n, unsigned **to, unsigned **from) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[i][j] += from[j][i];
}

#ifdef REFUSE
#define WITH_REFUSAL(call) (refusals = 0, call, refusals || puts(#call " asked for no memory"))
#else
#define WITH_REFUSAL(call) call
#endif

int main(int argc, char **argv) {
#ifdef REFUSE
  if (argc > 1)
    *(volatile char *)scm_alloc(1) = 0;
#endif
  static unsigned both[2 * N][N];
  for (int i = 0; i < N * N; i++)
    both[i / N][i % N] = a[i / N][i % N] = b[i % N][i / N] = i * 69069U;
  for (int i = 0; i < N; i++)
    rows[i] = both[2 * i], other_rows[i] = both[2 * i + 1];
  WITH_REFUSAL(window(N));
  WITH_REFUSAL(product(N));
  WITH_REFUSAL(transpose(N, rows, other_rows));
  for (int i = 0; i < N; i++)
    other_rows[i] = b[i];
  WITH_REFUSAL(transpose(N, rows, other_rows));
  unsigned hash = 0;
  for (int i = 0; i < N * N; i++)
    hash = hash * 31 + c[i / N][i % N] + rows[i / N][i % N];
  printf("%u\n", hash);
}
