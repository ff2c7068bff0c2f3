// The twin of examples/dpc/heat.dpc in C with MPI. Each rank has a block of rows between two halo
// rows, and computes its inner rows while those are exchanged.
#include "bench/nodes/blocks.h"

static void relax(long side, const double *restrict heat, double *restrict next, long first,
                  long end) {
  for (long row = first; row < end; row++)
#pragma omp simd
    for (long i = row * side + 1; i < (row + 1) * side - 1; i++)
      next[i] = heat[i] +
                0.2 * (heat[i - side] + heat[i + side] + heat[i - 1] + heat[i + 1] - 4 * heat[i]);
}

// The rank's own rows are 1 to `rows`. The plate's first and last rows never change.
static void diffuse(int side, long rows, double *heat, double *next) {
  bool is_top = rank == 0, is_bottom = rank == ranks - 1;
  int above = is_top ? MPI_PROC_NULL : rank - 1, below = is_bottom ? MPI_PROC_NULL : rank + 1;
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Irecv(heat, side, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(heat + (rows + 1) * side, side, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(heat + side, side, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(heat + rows * side, side, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
  relax(side, heat, next, 2, rows);
  MPI_Waitall(4, requests, statuses);
  if (!is_top)
    relax(side, heat, next, 1, 2);
  if (!is_bottom)
    relax(side, heat, next, rows, rows + 1);
}

int main(int argc, char **argv) {
  start_ranks();
  int side = argument(argc, argv, 1, 256), steps = argument(argc, argv, 2, 1000);
  if (side < 2 * ranks)
    return fputs("heat: each rank needs two rows\n", stderr), 2;
  long rows = block_start(side, rank + 1) - block_start(side, rank), size = (rows + 2) * side;
  double *heat[2] = {allocate(size, sizeof(double)), allocate(size, sizeof(double))};
  for (long i = 0; i < size; i++)
    heat[0][i] = heat[1][i] = rank == 0 && i < 2 * side ? 100 : 20;

  double start = start_timing();
  for (int step = 0; step < steps; step++)
    diffuse(side, rows, heat[step % 2], heat[(step + 1) % 2]);
  stop_timing(start);

  double total = 0;
  for (long i = side; i < (rows + 1) * side; i++)
    total += heat[steps % 2][i];
  finish_ranks("mean temperature", total / side / side);
}
