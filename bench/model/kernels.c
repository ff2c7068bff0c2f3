// Kernels that use a cache in different ways. The argument names the one to run.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned random_below(unsigned limit) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (unsigned)(state >> 33) % limit;
}

// Valgrind's heap starts at another offset in its page, so each array starts a page.
static void *allocate(size_t bytes) { return aligned_alloc(4096, (bytes + 4095) / 4096 * 4096); }

static double *random_array(int count) {
  double *array = allocate(count * sizeof *array);
  for (int i = 0; i < count; i++)
    array[i] = random_below(1000);
  return array;
}

static double checksum(const double *array, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += array[i] * (i % 7);
  return sum;
}

static double product(void) {
  enum { N = 350 };
  double *a = random_array(N * N), *b = random_array(N * N), *c = random_array(N * N);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      double sum = 0;
      for (int k = 0; k < N; k++)
        sum += a[i * N + k] * b[k * N + j];
      c[i * N + j] = sum;
    }
  return checksum(c, N * N);
}

static double stencil(void) {
  enum { N = 700, STEPS = 40 };
  double *from = random_array(N * N), *to = random_array(N * N);
  for (int step = 0; step < STEPS; step++) {
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) {
        const double *centre = &from[i * N + j];
        to[i * N + j] = (centre[-N] + centre[-1] + centre[1] + centre[N]) / 4;
      }
    double *next = to;
    to = from;
    from = next;
  }
  return checksum(from, N * N);
}

static double transpose(void) {
  enum { N = 500, ROUNDS = 120 };
  double *a = random_array(N * N), *b = random_array(N * N);
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        b[j * N + i] += a[i * N + j];
  return checksum(b, N * N);
}

static double sparse(void) {
  enum { N = 6000, PER_ROW = 23, ROUNDS = 200 };
  double *values = random_array(N * PER_ROW), *x = random_array(N), *y = random_array(N);
  int *columns = allocate(sizeof *columns * N * PER_ROW);
  for (int k = 0; k < N * PER_ROW; k++)
    columns[k] = (int)random_below(N);
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < N; i++)
      for (int k = i * PER_ROW; k < (i + 1) * PER_ROW; k++)
        y[i] += values[k] * x[columns[k]];
  return checksum(y, N);
}

static void sift_down(double *heap, int parent, int count) {
  double value = heap[parent];
  for (int child; (child = 2 * parent + 1) < count; parent = child) {
    child += child + 1 < count && heap[child + 1] > heap[child];
    if (heap[child] <= value)
      break;
    heap[parent] = heap[child];
  }
  heap[parent] = value;
}

static double sort(void) {
  enum { N = 700000 };
  double *heap = random_array(N);
  for (int i = N / 2; i >= 0; i--)
    sift_down(heap, i, N);
  for (int last = N - 1; last > 0; last--) {
    double largest = heap[0];
    heap[0] = heap[last];
    heap[last] = largest;
    sift_down(heap, 0, last);
  }
  return checksum(heap, N);
}

static double histogram(void) {
  enum { BINS = 3000, SAMPLES = 30000000 };
  double *bins = random_array(BINS);
  for (int i = 0; i < SAMPLES; i++)
    bins[random_below(BINS)]++;
  return checksum(bins, BINS);
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    double (*run)(void);
  } kernels[] = {{"product", product}, {"stencil", stencil}, {"transpose", transpose},
                 {"sparse", sparse},   {"sort", sort},       {"histogram", histogram}};
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
    if (count == 2 && strcmp(arguments[1], kernels[i].name) == 0) {
      printf("%a\n", kernels[i].run());
      return EXIT_SUCCESS;
    }
  fputs("Name one kernel.\n", stderr);
  return EXIT_FAILURE;
}
