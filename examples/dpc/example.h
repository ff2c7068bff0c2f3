// What the examples and their C twins share. Each prints its result on the standard output, and
// the time that its computation took on the standard error.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The command line's number at `position`, or `usual` if the line is shorter.
static inline int argument(int argc, char **argv, int position, int usual) {
  if (position >= argc)
    return usual;
  char *end;
  long number = strtol(argv[position], &end, 10);
  if (*end || number < 1 || number >= INT_MAX) {
    fprintf(stderr, "%s: '%s' is not a number from 1 to %d\n", argv[0], argv[position],
            INT_MAX - 1);
    exit(2);
  }
  return (int)number;
}

_Noreturn static inline void fail(const char *what) {
  perror(what);
  exit(1);
}

static inline void *allocate(long count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory)
    fail("calloc");
  return memory;
}

// A fixed sequence, so that twins make the same test data.
static inline long random_below(long limit) {
  static unsigned long long state;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (long)(state >> 33) % limit;
}

static inline double random_fraction(void) { return random_below(1 << 30) / (double)(1 << 30); }

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static inline void print_time_since(double start) { fprintf(stderr, "%.6f s\n", now() - start); }

#endif
