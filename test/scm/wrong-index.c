// A blocked matrix-vector product that loads each piece of a row at the block's start instead of
// the piece's. It earns a warning and still gives the right product.
// RUN: %S/Inputs/same-output %s %t
// RUN: pagelane-cc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: pagelane-cc -O2 --stage=off -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: llvm-nm %t.o | not grep pagelane_window
#include <stdio.h>

enum { N = 192, BLOCK = 96, PIECE = 32 };
static double a[N][N], p[N], q[N];

int main(void) {
  for (int i = 0; i < N * N; i++)
    p[i % N] = a[i / N][i % N] = i % 29 - 9;
#pragma scm begin(a, 1, PIECE, N - PIECE, 0)
#pragma scm begin(p, BLOCK, 0)
  for (int block = 0; block < N; block += BLOCK) {
#pragma scm load(p, block, BLOCK)
    for (int i = 0; i < N; i++)
      for (int piece = block; piece < block + BLOCK; piece += PIECE) {
// CHECK: wrong-index.c:[[@LINE+1]]:13: warning: this 'load' of 'a' starts at the same place
#pragma scm load(a, i, block, 1, PIECE)
        for (int j = piece; j < piece + PIECE; j++)
          q[i] += a[i][j] * p[j];
      }
  }
#pragma scm end(a)
#pragma scm end(p)
  for (int i = 0; i < N; i++)
    printf("%g\n", q[i]);
}
