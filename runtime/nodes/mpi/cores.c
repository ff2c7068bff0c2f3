#include "runtime/nodes/mpi/cores.h"

#include "runtime/nodes/parcel.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>

void omp_set_num_threads(int threads) __attribute__((weak));

// The nodes that may run on one of these cores, this one included.
static int count_rivals(const cpu_set_t *mine) {
  MPI_Comm host;
  int neighbours, rivals = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &neighbours);
  Parcel all = parcel_new(neighbours * sizeof *mine);
  MPI_Allgather(mine, sizeof *mine, MPI_BYTE, all.data, sizeof *mine, MPI_BYTE, host);
  PARCEL_EACH (cpu_set_t, theirs, all) {
    CPU_AND(theirs, theirs, mine);
    rivals += CPU_COUNT(theirs) > 0;
  }
  free(all.data);
  MPI_Comm_free(&host);
  return MAX(rivals, 1);
}

bool cores_share(void) {
  cpu_set_t mine = {0};
  sched_getaffinity(0, sizeof mine, &mine);
  int rivals = count_rivals(&mine), cores = CPU_COUNT(&mine);
  if (omp_set_num_threads && rivals > 1 && !getenv("OMP_NUM_THREADS"))
    omp_set_num_threads(MAX(cores / rivals, 1));
  return rivals > cores;
}
