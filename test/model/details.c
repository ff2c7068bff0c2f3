// The report has each nest's classes, tiles, buffers and remarks, without -g or -Rpass.
// RUN: pagelane-cc -O2 -fverify-intermediate-code --machine=scima %s -o %t 2>&1 | count 0
// RUN: env PAGELANE_REPORT=%t.json %t
// RUN: python3 %S/Inputs/details.py %t.json | FileCheck %s
// RUN: pagelane-cc -O2 -DNO_CHIP --machine=scima-cache %s -o %t
// RUN: env PAGELANE_REPORT=%t.json %t
// RUN: python3 %S/Inputs/details.py %t.json | FileCheck %s --check-prefix=CACHE
// RUN: pagelane-cc -O0 --machine=scima %s -o %t
// RUN: env PAGELANE_REPORT=%t.json %t
// RUN: python3 %S/Inputs/details.py %t.json | FileCheck %s --check-prefixes=BY-HAND
#include <scm.h>

enum { N = 96, LONG = 20000 };
double a[N][N], b[N][N], c[N][N], x[LONG], y[LONG];
int order[LONG];

// CHECK: nest [[@LINE+13]]: lines [[@LINE+13]]-[[@LINE+16]]
// CHECK-NEXT: array a: stream, reuse
// CHECK-NEXT: array b: stride, reuse
// CHECK-NEXT: array c: stream, reuse
// CHECK-NEXT: tiles in 2 runs: i 16 of 96, j 32 of 96, k 8 of 96
// CHECK-DAG: buffer a: 1024 from {{.*}}details.c:[[@LINE+8]]
// CHECK-DAG: buffer b: 2048 from
// CHECK-DAG: buffer c: 4096 from
// CHECK: passed [[@LINE+5]]: staged nest: tiles over i, j, k
// CACHE: tiles in 2 runs: i 16 of 96, j 32 of 96, k 8 of 96
// CACHE-NOT: buffer c:
__attribute__((noinline)) void product(int n) {
#pragma scm tile(16, 32, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// CHECK: nest [[@LINE+9]]:
// CHECK-NEXT: array order: stream, no reuse
// CHECK-NEXT: array x: irregular
// CHECK-NEXT: array y: stream, no reuse
// CHECK-NEXT: tiles in 1 runs: iterations 512 of 20000
// CHECK-DAG: buffer order: 2048
// CHECK-DAG: buffer y: 4096
// CHECK: missed {{.*}} nest not staged: a subscript depends on data
__attribute__((noinline)) void gather(int n) {
  for (int i = 0; i < n; i++)
    y[i] = x[order[i]];
}

// CHECK-NOT: array order
// CHECK: nest [[@LINE+5]]:
// CHECK: buffer x: 800 from {{.*}}details.c:[[@LINE+3]]
__attribute__((noinline)) double directed(void) {
  double sum = 0;
#pragma scm begin(x, 100, 0)
  for (int i = 0; i < LONG; i += 100) {
#pragma scm load(x, i, 100)
    for (int k = i; k < i + 100; k++)
      sum += x[k];
  }
#pragma scm end(x)
  return sum;
}

// BY-HAND: buffer piece: 80 from {{.*}}details.c:[[@LINE+3]]
int main(void) {
#ifndef NO_CHIP
  double *piece = scm_alloc(80);
  for (volatile int i = 0; i < 10; i++)
    piece[i] = i;
  scm_free(piece);
#endif
  product(N - 16);
  product(N);
  gather(LONG);
  return directed() != 0;
}
