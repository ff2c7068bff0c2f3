// What the model counts for plain nests on ap1000, whose peak is two flops a cycle.
// RUN: pagelane-cc -O2 --machine=ap1000 %s -o %t && %t | FileCheck %s

#include <stdint.h>
#include <stdio.h>

int64_t __pagelane_model_cycles(void);

enum { N = 120 };
static double a[N * N], b[N * N], c[N * N];

__attribute__((noinline)) void product(int rows, int columns, int terms, double *c, const double *a,
                                       const double *b) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      for (int k = 0; k < terms; k++)
        c[i * columns + j] += a[i * terms + k] * b[k * columns + j];
}

static void show(int rows, int columns, int terms) {
  int64_t start = __pagelane_model_cycles();
  product(rows, columns, terms, c, a, b);
  double cycles = (double)(__pagelane_model_cycles() - start);
  printf("%d x %d: %.1f flops a cycle\n", rows, columns, 2.0 * rows * columns * terms / cycles);
}

int main(void) {
  // CHECK: 120 x 120: 1.{{[89]}} flops
  show(N, N, N);
  // CHECK: 2 x 120: 1.{{[789]}} flops
  show(2, N, N);
  // CHECK: 120 x 2: 1.{{[789]}} flops
  show(N, 2, N);
  // CHECK: 16 x 16: 1.{{[0-9]}} flops
  show(16, 16, 16);
}
