// Runs the kernel that it is linked with, once. It prints a checksum of every bit of the arrays,
// and on standard error the kernel's seconds.
// With CALLS, the seconds are the least of many trials of that many calls, each from the same
// start. Usage: PROGRAM SIZE [CALLS]
#include "driver.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  MAX_ARRAYS = 16,
  LEAST_TRIALS = 3,
  WORD = sizeof(uint64_t),
  LINE = 64,
  SWEEP_BYTES = 128 << 10
};

static struct {
  char *data, *saved;
  size_t bytes;
} arrays[MAX_ARRAYS];
static int array_count;
static const double all_trials_seconds = 0.001;
static long calls_in_trial; // 0 for a single call

static uint32_t random_word(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 32;
}

static void *zeroed(size_t bytes) {
  void *data = calloc(bytes + WORD, 1);
  if (!data || array_count == MAX_ARRAYS) {
    fputs("no room for the arrays\n", stderr);
    exit(1);
  }
  return data;
}

static void *allocate(size_t count, size_t size) {
  void *data = zeroed(count * size);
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

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  static time_t origin;
  origin = origin ? origin : time.tv_sec;
  return (double)(time.tv_sec - origin) + (double)time.tv_nsec * 1e-9;
}

// This empties a modelled cache, so that the kernel does not pay for the arrays' making.
static void sweep_cache(void) {
  static volatile char sweep[SWEEP_BYTES];
  for (int i = 0; i < SWEEP_BYTES; i += LINE)
    (void)sweep[i];
}

static void reset_arrays(void) {
  for (int i = 0; i < array_count; i++) {
    if (!arrays[i].saved)
      arrays[i].saved = memcpy(zeroed(arrays[i].bytes), arrays[i].data, arrays[i].bytes);
    memcpy(arrays[i].data, arrays[i].saved, arrays[i].bytes);
  }
}

// Ends the present trial, if any, and starts another if one is due.
__attribute__((noinline)) static bool next_trial(void) {
  static double first_started, started, least = INFINITY;
  static int trials;
  double stopped = now();
  if (trials++)
    least = stopped - started < least ? stopped - started : least;
  else
    first_started = stopped;
  if (calls_in_trial ? trials > LEAST_TRIALS && stopped - first_started > all_trials_seconds
                     : trials > 1) {
    fprintf(stderr, "%.9f\n", least);
    return false;
  }
  if (calls_in_trial)
    reset_arrays();
  else
    sweep_cache();
  started = now();
  return true;
}

bool wants_call(void) {
  static long left;
  if (--left > 0)
    return true;
  left = calls_in_trial;
  return next_trial();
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
  long size = count == 2 || count == 3 ? strtol(arguments[1], NULL, 10) : 0;
  calls_in_trial = count == 3 ? strtol(arguments[2], NULL, 10) : 0;
  if (size < 1 || size > INT32_MAX || calls_in_trial < 0) {
    fprintf(stderr, "Usage: %s SIZE [CALLS]\n", arguments[0]);
    return 2;
  }
  run((int)size);
  printf("%016llx\n", (unsigned long long)checksum());
}
