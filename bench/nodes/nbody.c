// The twin of examples/dpc/nbody.dpc in C with MPI. Each rank moves a block of the bodies, and
// then gathers the positions of all.
#include "bench/nodes/blocks.h"

#include <math.h>

static const double dt = 0.001, softening = 0.01;

static double *x, *y, *z, *vx, *vy, *vz, *mass;

static void advance(int count, int first, int end) {
  for (int i = first; i < end; i++) {
    double ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int j = 0; j < count; j++) {
      double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double square = dx * dx + dy * dy + dz * dz + softening;
      double pull = mass[j] / (square * sqrt(square));
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    vx[i] += dt * ax;
    vy[i] += dt * ay;
    vz[i] += dt * az;
  }
#pragma omp simd
  for (int i = first; i < end; i++) {
    x[i] += dt * vx[i];
    y[i] += dt * vy[i];
    z[i] += dt * vz[i];
  }
}

static void gather(double *all, const int *counts, const int *starts) {
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, all, counts, starts, MPI_DOUBLE, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  start_ranks();
  int count = argument(argc, argv, 1, 1000), steps = argument(argc, argv, 2, 100);
  int counts[ranks], starts[ranks];
  for (int other = 0; other < ranks; other++) {
    starts[other] = block_start(count, other);
    counts[other] = block_start(count, other + 1) - starts[other];
  }
  int first = starts[rank], end = first + counts[rank];
  double **fields[] = {&x, &y, &z, &vx, &vy, &vz, &mass};
  for (int field = 0; field < 7; field++)
    *fields[field] = allocate(count, sizeof(double));
  for (int i = 0; i < count; i++) {
    x[i] = random_fraction();
    y[i] = random_fraction();
    z[i] = random_fraction();
    mass[i] = random_fraction() / count;
  }

  double start = start_timing();
  for (int step = 0; step < steps; step++) {
    advance(count, first, end);
    gather(x, counts, starts);
    gather(y, counts, starts);
    gather(z, counts, starts);
  }
  stop_timing(start);

  double energy = 0;
  for (int i = first; i < end; i++)
    energy += mass[i] * (vx[i] * vx[i] + vy[i] * vy[i] + vz[i] * vz[i]) / 2;
  finish_ranks("kinetic energy", energy);
}
