// The C twin of daxpy.dpc.
#include "example.h"

static void daxpy(long length, double a, const double *restrict x, double *restrict y) {
#pragma omp parallel for simd
  for (long i = 0; i < length; i++)
    y[i] += a * x[i];
}

int main(int argc, char **argv) {
  int length = argument(argc, argv, 1, 1024), rounds = argument(argc, argv, 2, 1000);
  double *x = allocate(length, sizeof *x), *y = allocate(length, sizeof *y);
  for (long i = 0; i < length; i++) {
    x[i] = i % 10;
    y[i] = 1;
  }

  double start = now();
  for (int round = 0; round < rounds; round++)
    daxpy(length, 0.5, x, y);
  print_time_since(start);

  double sum = 0;
  for (long i = 0; i < length; i++)
    sum += y[i];
  printf("sum %.10g\n", sum);
}
