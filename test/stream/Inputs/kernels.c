// Nests that cannot be tiled. Usage: kernels NAME SIZE runs one of them three times, and writes
// out the arrays.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline)) void

typedef struct {
  int rows, *start, *column;
  double *value;
} Sparse;

typedef struct {
  float x, mass, speed;
  int kind;
} Particle;

enum { TABLE = 4000, NEAR = 500 };
double table[TABLE];
int counts[256];

KERNEL gather(int n, double *y, const double *x, const int *index) {
  for (int i = 0; i < n; i++)
    y[i] = x[index[i]];
}

KERNEL scatter(int n, double *y, const double *x, const int *index) {
  for (int i = 0; i < n; i++)
    y[index[i]] += x[i];
}

KERNEL histogram(int n, int *bins, const int *keys) {
  for (int i = 0; i < n; i++)
    bins[keys[i]]++;
}

KERNEL bytes(const unsigned char *from, const unsigned char *end) {
  while (from != end)
    counts[*from++]++;
}

KERNEL lookup(long n, double *y, const int *index) {
  for (long i = n - 1; i >= 0; i--)
    y[i] += table[index[i] * 7];
}

KERNEL csr(int n, double *y, const int *start, const int *column, const double *value,
           const double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}

KERNEL records(const Sparse *m, double *restrict y, const double *x) {
  for (int i = 0; i < m->rows; i++) {
    y[i] = 0;
    for (int k = m->start[i]; k < m->start[i + 1]; k++)
      y[i] += m->value[k] * x[m->column[k]];
  }
}

KERNEL ell(int n, int width, double *restrict y, const int *column, const double *value,
           const double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < width; k++)
      sum += value[i * width + k] * x[column[i * width + k]];
    y[i] = sum;
  }
}

__attribute__((noinline)) static double shape(double x) { return x * x / (1 + x); }

KERNEL calls(int n, double *y, const double *x) {
  for (int i = 0; i < n; i++)
    y[i] = shape(x[i]) + sqrt(x[i + 1]);
}

KERNEL particles(int n, Particle *p, const float *drag) {
  for (int i = 0; i < n; i++)
    p[i].x += p[i].speed * drag[p[i].kind & 63];
}

KERNEL fold(int n, double *result, const double *x, const int *index) {
  double most = 0;
#pragma omp simd reduction(max : most)
  for (int i = 0; i < n; i++)
    most = fmax(most, x[i] * table[index[i]]);
  *result = most;
}

static void *zeroed(int count, int size) {
  char *array = calloc(count + 1, size);
  if (!array)
    abort();
  return array;
}

static double *doubles(int count) {
  double *array = zeroed(count, sizeof(double));
  for (int i = 0; i <= count; i++)
    array[i] = drand48();
  return array;
}

static int *below(int count, int limit) {
  int *array = zeroed(count, sizeof(int));
  for (int i = 0; i < count; i++)
    array[i] = (int)(lrand48() % limit);
  return array;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  int n = (int)strtol(argv[2], NULL, 10), *start = below(n + 1, 1);
  for (int i = 0; i < n; i++)
    start[i + 1] = start[i] + (int)(lrand48() % 16);
  int *index = below(16 * n, NEAR), *bins = below(NEAR, 9);
  double *x = doubles(n + NEAR), *y = doubles(n + NEAR), *value = doubles(16 * n);
  memcpy(table, doubles(TABLE), sizeof table);
  Particle *p = zeroed(n, sizeof(Particle));
  for (int i = 0; i < n; i++)
    p[i] = (Particle){(float)drand48(), 1, (float)drand48(), index[i]};
  float drag[64];
  for (int i = 0; i < 64; i++)
    drag[i] = (float)drand48();
  for (int round = 0; round < 3; round++) {
#define RUN(name, ...) strcmp(argv[1], #name) ? (void)0 : name(__VA_ARGS__)
    RUN(gather, n, y, x, index);
    RUN(scatter, n, y, x, index);
    RUN(histogram, n, bins, index);
    RUN(bytes, (unsigned char *)value, (unsigned char *)(value + n));
    RUN(lookup, n, y, index);
    RUN(csr, n, y, start, index, value, x);
    RUN(records, &(Sparse){n, start, index, value}, y, x);
    RUN(ell, n, argc + 4, y, index, value, x);
    RUN(calls, n, y, x);
    RUN(particles, n, p, drag);
    RUN(fold, n, y, x, index);
  }
  fwrite(y, sizeof *y, n + NEAR, stdout);
  fwrite(p, sizeof *p, n, stdout);
  fwrite(bins, sizeof *bins, NEAR, stdout);
  fwrite(counts, sizeof counts, 1, stdout);
}
