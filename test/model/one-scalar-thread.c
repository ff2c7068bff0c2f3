// LLVM's vectorizers and OpenMP's threads stay out of a modelled program, and variadic functions
// still receive their doubles.
// RUN: pagelane-cc -O3 -mavx2 --machine=scima -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not='<{{[0-9]+}} x '
// RUN: pagelane-cc -O3 -mavx2 -fopenmp --machine=scima %s -o %t
// RUN: env OMP_NUM_THREADS=4 %t | FileCheck %s

// IR: define {{.*}} @scale(
// CHECK: 1 thread, 2.5

#include <stdarg.h>
#include <stdio.h>

void scale(float *restrict x, int n) {
  for (int i = 0; i < n; i++)
    x[i] *= 3;
}

static double first(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  double value = va_arg(arguments, double);
  va_end(arguments);
  return value;
}

int main(void) {
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads++;
  printf("%d thread, %g\n", threads, first(1, 2.5));
}
