// The C twin of water.dpc. Each field has a border of copies, which stands for the wrap.
#include "example.h"

#include <math.h>

static const float gravity = 9.81f, dt = 0.02f;

static float flux(float speed, float before, float after) {
  return speed * (speed > 0 ? before : after);
}

static void wrap(long side, float *field) {
  long pitch = side + 2;
  for (long k = 1; k <= side; k++) {
    field[k] = field[side * pitch + k];
    field[(side + 1) * pitch + k] = field[pitch + k];
    field[k * pitch] = field[k * pitch + side];
    field[k * pitch + side + 1] = field[k * pitch + 1];
  }
}

static void advance(long side, float *restrict depth, float *restrict next, float *restrict u,
                    float *restrict v) {
  long pitch = side + 2;
  wrap(side, depth);
#pragma omp parallel for
  for (long row = 1; row <= side; row++)
#pragma omp simd
    for (long i = row * pitch + 1; i <= row * pitch + side; i++) {
      u[i] -= dt * gravity * (depth[i + 1] - depth[i]);
      v[i] -= dt * gravity * (depth[i + pitch] - depth[i]);
    }
  wrap(side, u);
  wrap(side, v);
#pragma omp parallel for
  for (long row = 1; row <= side; row++)
#pragma omp simd
    for (long i = row * pitch + 1; i <= row * pitch + side; i++)
      next[i] = depth[i] -
                dt * (flux(u[i], depth[i], depth[i + 1]) - flux(u[i - 1], depth[i - 1], depth[i]) +
                      flux(v[i], depth[i], depth[i + pitch]) -
                      flux(v[i - pitch], depth[i - pitch], depth[i]));
}

int main(int argc, char **argv) {
  long side = argument(argc, argv, 1, 256), steps = argument(argc, argv, 2, 1000);
  long pitch = side + 2, size = pitch * pitch;
  float *depth[2] = {allocate(size, sizeof(float)), allocate(size, sizeof(float))};
  float *u = allocate(size, sizeof *u), *v = allocate(size, sizeof *v);
  for (long row = 0; row < side; row++)
    for (long column = 0, i = (row + 1) * pitch + 1; column < side; column++, i++) {
      double y = (double)row / side - 0.4, x = (double)column / side - 0.3;
      depth[0][i] = 1 + 0.5 / (1 + 100 * (x * x + y * y));
      u[i] = v[i] = 0.1f;
    }

  double start = now();
  for (long step = 0; step < steps; step++)
    advance(side, depth[step % 2], depth[(step + 1) % 2], u, v);
  print_time_since(start);

  double energy = 0;
  float crest = 0;
  for (long row = 1; row <= side; row++)
    for (long i = row * pitch + 1; i <= row * pitch + side; i++) {
      energy += depth[steps % 2][i] * (u[i] * u[i] + v[i] * v[i]) / 2;
      crest = fmaxf(crest, depth[steps % 2][i]);
    }
  printf("kinetic energy %.7g, crest %.7g\n", energy, crest);
}
