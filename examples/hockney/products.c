// Ways to multiply matrices on a vector unit. For each order n among its arguments, this prints the
// modelled cycles that each way takes for one row of the product. Compile it with
// -O2 -fopenmp-simd --vectorize=on --stage=off, so that the loops stay as they are written.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int64_t __pagelane_model_cycles(void);

// c = a b, for a row a and a row c. The order is a multiple of 4.
typedef void Product(long n, double *restrict c, const double *a, const double b[][n]);

static void inner(long n, double *restrict c, const double *a, const double b[][n]) {
  for (long j = 0; j < n; j++) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (long k = 0; k < n; k++)
      sum += a[k] * b[k][j];
    c[j] = sum;
  }
}

// Middle products with the sums in a vector register.

static void middle(long n, double *restrict c, const double *a, const double b[][n]) {
#pragma omp simd
  for (long j = 0; j < n; j++) {
    double sum = 0;
#pragma nounroll
    for (long k = 0; k < n; k++)
      sum += a[k] * b[k][j];
    c[j] = sum;
  }
}

static void middle_by_2(long n, double *restrict c, const double *a, const double b[][n]) {
#pragma omp simd
  for (long j = 0; j < n; j++) {
    double sum = 0;
#pragma nounroll
    for (long k = 0; k < n; k += 2)
      sum = sum + a[k] * b[k][j] + a[k + 1] * b[k + 1][j];
    c[j] = sum;
  }
}

// The compiler unrolls this where it saves a register transfer.
static void middle_left_open(long n, double *restrict c, const double *a, const double b[][n]) {
#pragma omp simd
  for (long j = 0; j < n; j++) {
    double sum = 0;
    for (long k = 0; k < n; k++)
      sum += a[k] * b[k][j];
    c[j] = sum;
  }
}

// Middle products with the sums in memory, where they start as zeroes.

static void stored(long n, double *restrict c, const double *a, const double b[][n]) {
  for (long k = 0; k < n; k++)
#pragma omp simd
    for (long j = 0; j < n; j++)
      c[j] += a[k] * b[k][j];
}

static void stored_by_2(long n, double *restrict c, const double *a, const double b[][n]) {
  for (long k = 0; k < n; k += 2)
#pragma omp simd
    for (long j = 0; j < n; j++)
      c[j] = c[j] + a[k] * b[k][j] + a[k + 1] * b[k + 1][j];
}

static void stored_by_4(long n, double *restrict c, const double *a, const double b[][n]) {
  for (long k = 0; k < n; k += 4)
#pragma omp simd
    for (long j = 0; j < n; j++)
      c[j] = c[j] + a[k] * b[k][j] + a[k + 1] * b[k + 1][j] + a[k + 2] * b[k + 2][j] +
             a[k + 3] * b[k + 3][j];
}

#define WAY(function) {#function, function}
static const struct {
  const char *name;
  Product *volatile multiply; // hidden, so that it stays a function of its own
} ways[] = {WAY(inner),  WAY(middle),      WAY(middle_by_2), WAY(middle_left_open),
            WAY(stored), WAY(stored_by_2), WAY(stored_by_4)};

// With a[k] = k + 1 and b[k][j] = k + 2j, the product is known, and exact in any order.
static double expected(long n, long j) {
  long exact = (n - 1) * n * (n + 1) / 3 + j * n * (n + 1);
  return (double)exact;
}

static int compare_ways(long n) {
  double *a = malloc(n * sizeof *a), *c = malloc(n * sizeof *c), (*b)[n] = malloc(n * sizeof *b);
  if (!a || !b || !c)
    abort();
  for (long k = 0; k < n; k++) {
    a[k] = k + 1;
    for (long j = 0; j < n; j++)
      b[k][j] = k + 2 * j;
  }
  int wrong = 0;
  for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
    int64_t cycles = 0;
    for (int run = 0; run < 2; run++) { // the first warms the cache
      for (long j = 0; j < n; j++)
        c[j] = 0;
      int64_t start = __pagelane_model_cycles();
      ways[way].multiply(n, c, a, b);
      cycles = __pagelane_model_cycles() - start;
    }
    for (long j = 0; j < n; j++)
      wrong += c[j] != expected(n, j);
    printf("%-16s %5ld %10ld\n", ways[way].name, n, (long)cycles);
  }
  free(a), free(b), free(c);
  return wrong;
}

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    long n = strtol(arguments[i], NULL, 10);
    if (n < 4 || n > 4096 || n % 4) {
      fprintf(stderr, "an order is a multiple of 4 up to 4096, not '%s'\n", arguments[i]);
      return EXIT_FAILURE;
    }
    if (compare_ways(n)) {
      fprintf(stderr, "a product of order %ld is wrong\n", n);
      return EXIT_FAILURE;
    }
  }
}
