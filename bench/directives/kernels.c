// Kernels with well-placed directives. Usage: kernels NAME ROUNDS
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 256, LENGTH = N * N, PAGE = 512, TILE = 32, TABLE = 4096 };
#define KERNEL __attribute__((noinline)) static

static double first[LENGTH], second[LENGTH], third[LENGTH];

KERNEL void dot(double *out, const double *x, const double *y) {
  double sum = 0;
#pragma scm begin(x, PAGE, 0)
#pragma scm begin(y, PAGE, 0)
  for (long start = 0; start < LENGTH; start += PAGE) {
#pragma scm load(x, start, PAGE)
#pragma scm load(y, start, PAGE)
    for (long i = start; i < start + PAGE; i++)
      sum += x[i] * y[i];
  }
#pragma scm end(x)
#pragma scm end(y)
  *out += sum;
}

KERNEL void axpy(double *y, const double *x, const double *scale) {
  double factor = scale[1];
#pragma scm begin(x, PAGE, 0)
#pragma scm begin(y, PAGE, 0) buffers(2)
  for (long start = 0; start < LENGTH; start += PAGE) {
#pragma scm load(x, start, PAGE)
#pragma scm load(y, start, PAGE)
    for (long i = start; i < start + PAGE; i++)
      y[i] += factor * x[i];
#pragma scm store(y)
  }
#pragma scm end(x)
#pragma scm end(y)
}

KERNEL void product(double *c, const double *a, const double *b) {
#pragma scm begin(a, TILE, TILE, N - TILE, 0)
#pragma scm begin(b, TILE, TILE, N - TILE, 0)
#pragma scm begin(c, TILE, TILE, N - TILE, 0)
  for (long row = 0; row < N; row += TILE)
    for (long column = 0; column < N; column += TILE) {
#pragma scm load(c, row, column, TILE, TILE)
      for (long depth = 0; depth < N; depth += TILE) {
#pragma scm load(a, row, depth, TILE, TILE)
#pragma scm load(b, depth, column, TILE, TILE)
        for (long i = row; i < row + TILE; i++)
          for (long k = depth; k < depth + TILE; k++) {
            double factor = a[i * N + k];
            for (long j = column; j < column + TILE; j++)
              c[i * N + j] += factor * b[k * N + j];
          }
      }
#pragma scm store(c)
    }
#pragma scm end(a)
#pragma scm end(b)
#pragma scm end(c)
}

KERNEL void lookup(double *out, const double *table, const double *keys) {
  double sum = 0;
#pragma scm begin(table, TABLE, 0)
#pragma scm begin(keys, PAGE, 0)
#pragma scm load(table, 0, TABLE)
  for (long start = 0; start < LENGTH; start += PAGE) {
#pragma scm load(keys, start, PAGE)
    for (long i = start; i < start + PAGE; i++)
      sum += table[(long)keys[i] * 37 & (TABLE - 1)];
  }
#pragma scm end(keys)
#pragma scm end(table)
  *out += sum;
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    void (*run)(double *, const double *, const double *);
  } kernels[] = {{"dot", dot}, {"axpy", axpy}, {"product", product}, {"lookup", lookup}};
  if (count != 3)
    return 2;
  for (long i = 0; i < LENGTH; i++) {
    second[i] = (double)(i & 31);
    third[i] = (double)(i * i >> 3 & 4095);
  }
  for (size_t kernel = 0; kernel < sizeof kernels / sizeof *kernels; kernel++)
    if (!strcmp(arguments[1], kernels[kernel].name))
      for (long round = strtol(arguments[2], NULL, 10); round > 0; round--)
        kernels[kernel].run(first, second, third);
  double total = 0;
  for (long i = 0; i < LENGTH; i++)
    total += first[i];
  printf("%.17g\n", total);
}
