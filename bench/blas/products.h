// Ways to write the product of two square matrices of REAL, which the build defines.
#ifndef PAGELANE_BENCH_BLAS_PRODUCTS_H
#define PAGELANE_BENCH_BLAS_PRODUCTS_H

#include <stdbool.h>

#ifndef REAL
#define REAL double
#endif

// The rows of each matrix lie one after the other.
typedef struct Operands {
  int n;
  REAL **c, **a, **b;
  REAL alpha, beta;
} Operands;

// Computes c = alpha * a * b + beta * c, with 1 for a factor that it does not have.
typedef struct Product {
  const char *name;
  void (*run)(const Operands *operands);
  bool has_alpha, has_beta, transposes_a, transposes_b;
} Product;

extern const Product products[]; // the last has no name

#endif
