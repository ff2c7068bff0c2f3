// The twin of latency.dpc in C with MPI.
#include "bench/nodes/blocks.h"

int main(int argc, char **argv) {
  start_ranks();
  int bytes = argument(argc, argv, 1, 8), rounds = argument(argc, argv, 2, 1000);
  char *buffer = allocate(bytes, 1);
  double start = start_timing();
  for (int turn = 0; turn < 2 * rounds; turn++)
    if (turn % 2 == rank)
      MPI_Send(buffer, bytes, MPI_BYTE, !rank, 0, MPI_COMM_WORLD);
    else
      MPI_Recv(buffer, bytes, MPI_BYTE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  stop_timing(start);
  finish_ranks("rounds", rank == 0 ? rounds : 0);
}
