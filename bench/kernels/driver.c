// Runs the kernel that it is linked with, once. It prints a checksum of every bit of the arrays,
// and on standard error the kernel's seconds.
// Usage: PROGRAM SIZE
#include "driver.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_ARRAYS = 16, WORD = sizeof(uint64_t), LINE = 64, SWEEP_BYTES = 128 << 10 };

static struct {
  char *data;
  size_t bytes;
} arrays[MAX_ARRAYS];
static int array_count;
static struct timespec started;

static uint32_t random_word(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 32;
}

static void *allocate(size_t count, size_t size) {
  void *data = calloc(count * size + WORD, 1);
  if (!data || array_count == MAX_ARRAYS) {
    fputs("no room for the arrays\n", stderr);
    exit(1);
  }
  arrays[array_count].data = data;
  arrays[array_count++].bytes = count * size;
  return data;
}

#define RANDOM_ARRAY(Type, count, value)                                                           \
  Type *array = allocate(count, sizeof(Type));                                                     \
  for (size_t i = 0; i < (count); i++)                                                             \
    array[i] = (Type)(value);                                                                      \
  return array

void *doubles(size_t count) { RANDOM_ARRAY(double, count, random_word() / 4.3e9); }
void *floats(size_t count) { RANDOM_ARRAY(float, count, random_word() / 4.3e9); }
int *ints_below(int limit, size_t count) { RANDOM_ARRAY(int, count, random_word() % limit); }
unsigned char *bytes(size_t count) { RANDOM_ARRAY(unsigned char, count, random_word()); }

void *dominant(int n) {
  double (*matrix)[n] = doubles((size_t)n * n);
  for (int i = 0; i < n; i++)
    matrix[i][i] += n;
  return matrix;
}

double **rows(int count, int length) {
  double (*matrix)[length + 2] = doubles((size_t)count * (length + 2));
  double **table = calloc(count, sizeof *table);
  for (int i = 0; table && i < count; i++)
    table[i] = matrix[i];
  return table;
}

int *row_starts(int count, int mean) {
  int *starts = ints_below(2 * mean + 1, count + 1);
  starts[0] = 0;
  for (int i = 0; i < count; i++)
    starts[i + 1] += starts[i];
  return starts;
}

// The sweep empties a modelled cache, so that the kernel does not pay for the arrays' making.
void clock_start(void) {
  static volatile char sweep[SWEEP_BYTES];
  for (int i = 0; i < SWEEP_BYTES; i += LINE)
    (void)sweep[i];
  clock_gettime(CLOCK_MONOTONIC, &started);
}

void clock_stop(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  fprintf(stderr, "%.9f\n", (now.tv_sec - started.tv_sec) + (now.tv_nsec - started.tv_nsec) * 1e-9);
}

static uint64_t checksum(void) {
  uint64_t sum = 0, word;
  for (int array = 0; array < array_count; array++)
    for (size_t at = 0; at < arrays[array].bytes; at += WORD) {
      memcpy(&word, arrays[array].data + at, WORD);
      sum = (sum ^ sum >> 29 ^ word) * 0x9E3779B97F4A7C15U;
    }
  return sum;
}

int main(int count, char **arguments) {
  long size = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
  if (size < 1 || size > INT32_MAX) {
    fprintf(stderr, "Usage: %s SIZE\n", arguments[0]);
    return 2;
  }
  run((int)size);
  printf("%016llx\n", (unsigned long long)checksum());
}
