// What a kernel's file and the driver give each other. Each kernel makes a program of its own.
#ifndef PAGELANE_BENCH_KERNELS_DRIVER_H
#define PAGELANE_BENCH_KERNELS_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

// A kernel knows nothing of its arguments, as in a library.
#define KERNEL __attribute__((noinline))

// Makes the kernel's arrays for the size `n`, and calls it in MEASURE.
void run(int n);

bool wants_call(void);
#define MEASURE(call)                                                                              \
  while (wants_call())                                                                             \
  (call)

// These arrays hold pseudo-random values, and the checksum covers them all.
void *doubles(size_t count);
void *floats(size_t count);
int *ints_below(int limit, size_t count);
unsigned char *bytes(size_t count);
// A square matrix whose diagonal outweighs the rest, so that it can be factored.
void *dominant(int n);
double **rows(int count, int length);
// The `count + 1` starts of the rows of a sparse matrix, which have `mean` entries on average.
int *row_starts(int count, int mean);

#endif
