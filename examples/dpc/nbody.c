// The C twin of nbody.dpc.
#include "example.h"

#include <math.h>

static const double dt = 0.001, softening = 0.01;

static double *x, *y, *z, *vx, *vy, *vz, *mass;

static void advance(int count) {
#pragma omp parallel for
  for (int i = 0; i < count; i++) {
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
  for (int i = 0; i < count; i++) {
    x[i] += dt * vx[i];
    y[i] += dt * vy[i];
    z[i] += dt * vz[i];
  }
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1, 1000), steps = argument(argc, argv, 2, 100);
  double **fields[] = {&x, &y, &z, &vx, &vy, &vz, &mass};
  for (int field = 0; field < 7; field++)
    *fields[field] = allocate(count, sizeof(double));
  for (int i = 0; i < count; i++) {
    x[i] = random_fraction();
    y[i] = random_fraction();
    z[i] = random_fraction();
    mass[i] = random_fraction() / count;
  }

  double start = now();
  for (int step = 0; step < steps; step++)
    advance(count);
  print_time_since(start);

  double energy = 0;
  for (int i = 0; i < count; i++)
    energy += mass[i] * (vx[i] * vx[i] + vy[i] * vy[i] + vz[i] * vz[i]) / 2;
  printf("kinetic energy %.10g\n", energy);
}
