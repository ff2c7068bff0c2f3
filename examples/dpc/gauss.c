// The C twin of gauss.dpc.
#include "example.h"

#include <math.h>

static void eliminate(long n, double a[n][n + 1], long k) {
  long best = k;
  for (long i = k + 1; i < n; i++)
    if (fabs(a[i][k]) > fabs(a[best][k]))
      best = i;
  for (long j = k; j <= n; j++) {
    double pivot = a[best][j];
    a[best][j] = a[k][j];
    a[k][j] = pivot;
  }
#pragma omp parallel for
  for (long i = k + 1; i < n; i++) {
    double factor = a[i][k] / a[k][k];
#pragma omp simd
    for (long j = k + 1; j <= n; j++)
      a[i][j] -= factor * a[k][j];
  }
}

static void substitute(long n, double a[n][n + 1], double *x) {
  for (long i = n - 1; i >= 0; i--) {
    double rest = a[i][n];
    for (long k = n - 1; k > i; k--)
      rest -= a[i][k] * x[k];
    x[i] = rest / a[i][i];
  }
}

int main(int argc, char **argv) {
  long n = argument(argc, argv, 1, 500);
  double (*a)[n + 1] = allocate(n, sizeof *a), *x = allocate(n, sizeof *x);
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      a[i][j] = random_fraction() - 0.5;
      a[i][n] += a[i][j] * j;
    }

  double start = now();
  for (long k = 0; k < n; k++)
    eliminate(n, a, k);
  substitute(n, a, x);
  print_time_since(start);

  double squares = 0;
  for (long i = 0; i < n; i++)
    squares += x[i] * x[i];
  printf("length of the solution %.8g\n", sqrt(squares));
}
