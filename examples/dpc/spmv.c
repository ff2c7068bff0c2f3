// The C twin of spmv.dpc.
#include "example.h"

enum { ENTRIES = 12, BAND = 2000 };

static double (*value)[ENTRIES];
static int (*column)[ENTRIES];

static double multiply(int count, double *restrict x, double *restrict y) {
  double largest = 0;
#pragma omp parallel for reduction(max : largest)
  for (int i = 0; i < count; i++) {
    double sum = 0;
    for (int k = 0; k < ENTRIES; k++)
      sum += value[i][k] * x[column[i][k]];
    y[i] = sum;
    largest = sum > largest ? sum : largest;
  }
#pragma omp parallel for simd
  for (int i = 0; i < count; i++)
    x[i] = y[i] / largest;
  return largest;
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1, 100000), products = argument(argc, argv, 2, 100);
  value = allocate(count, sizeof *value);
  column = allocate(count, sizeof *column);
  double *x = allocate(count, sizeof *x), *y = allocate(count, sizeof *y);
  for (int i = 0; i < count; i++)
    for (int k = 0; k < ENTRIES; k++) {
      column[i][k] = (i + random_below(BAND)) % count;
      value[i][k] = random_fraction();
    }

  double start = now(), eigenvalue = 0;
  for (int i = 0; i < count; i++)
    x[i] = 1;
  for (int product = 0; product < products; product++)
    eigenvalue = multiply(count, x, y);
  print_time_since(start);

  printf("eigenvalue %.10g\n", eigenvalue);
}
