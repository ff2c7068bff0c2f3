// Usage: PROGRAM N ROUNDS [PRODUCT...]. Runs each product and OpenBLAS's in turn, and prints its
// name and the best seconds of both. Elements are small integers, so the results must be equal.
#include "products.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Fortran's interface, whose matrices are the transposes of ours.
#define GEMM(Real)                                                                                 \
  (const char *, const char *, const int *, const int *, const int *, const Real *, const Real *,  \
   const int *, const Real *, const int *, const Real *, Real *, const int *)
void dgemm_ GEMM(double), sgemm_ GEMM(float);

static void run_library(const Product *product, const Operands *o) {
  REAL alpha = product->has_alpha ? o->alpha : 1, beta = product->has_beta ? o->beta : 1;
  _Generic(alpha, double: dgemm_, float: sgemm_)(
      product->transposes_b ? "T" : "N", product->transposes_a ? "T" : "N", &o->n, &o->n, &o->n,
      &alpha, *o->b, &o->n, *o->a, &o->n, &beta, *o->c, &o->n);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static REAL **new_matrix(size_t n, unsigned seed) {
  REAL **rows = (REAL **)malloc(n * sizeof *rows), *elements = malloc(n * n * sizeof *elements);
  if (!rows || !elements)
    abort();
  for (size_t i = 0; i < n * n; i++)
    elements[i] = (REAL)((seed = seed * 1664525 + 1013904223) >> 29) - 4;
  for (size_t i = 0; i < n; i++)
    rows[i] = elements + i * n;
  return rows;
}

static bool compare(const Product *product, const Operands *ours, const Operands *theirs,
                    long rounds) {
  double our_best = INFINITY, their_best = INFINITY;
  while (rounds--) {
    double start = now();
    product->run(ours);
    double middle = now();
    run_library(product, theirs);
    their_best = fmin(their_best, now() - middle);
    our_best = fmin(our_best, middle - start);
  }
  printf("%s %g %g\n", product->name, our_best, their_best);
  for (size_t i = 0; i < (size_t)ours->n * ours->n; i++)
    if (ours->c[0][i] != theirs->c[0][i])
      return false;
  return true;
}

int main(int count, char **arguments) {
  if (count < 3)
    return 2;
  int n = (int)strtol(arguments[1], NULL, 10);
  static Operands ours, theirs;
  theirs = ours = (Operands){n, new_matrix(n, 1), new_matrix(n, 2), new_matrix(n, 3), 2, -1};
  theirs.c = new_matrix(n, 1);
  for (const Product *product = products; product->name; product++) {
    bool is_wanted = count == 3;
    for (int i = 3; i < count; i++)
      is_wanted |= !strcmp(arguments[i], product->name);
    if (is_wanted && !compare(product, &ours, &theirs, strtol(arguments[2], NULL, 10))) {
      (void)fprintf(stderr, "%s differs from OpenBLAS\n", product->name);
      return 1;
    }
  }
}
