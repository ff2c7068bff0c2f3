// What the twins in C with MPI share.
#ifndef PAGELANE_BENCH_NODES_BLOCKS_H
#define PAGELANE_BENCH_NODES_BLOCKS_H

#include "examples/dpc/example.h"

#include <mpi.h>
#include <stdbool.h>

static int rank, ranks;

static inline void start_ranks(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

static inline int block_start(long size, int owner) { return (int)(size * owner / ranks); }

static inline double start_timing(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  return now();
}

// By rank 0's clock, as in DPC.
static inline void stop_timing(double start) {
  if (rank == 0)
    print_time_since(start);
}

// Prints the sum of all ranks' parts.
static inline void finish_ranks(const char *label, double part) {
  double sum;
  MPI_Reduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%s %.10g\n", label, sum);
  MPI_Finalize();
}

#endif
