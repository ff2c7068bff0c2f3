// The C twin of heat.dpc.
#include "example.h"

static void diffuse(long side, const double *restrict heat, double *restrict next) {
#pragma omp parallel for
  for (long row = 1; row < side - 1; row++)
#pragma omp simd
    for (long i = row * side + 1; i < (row + 1) * side - 1; i++)
      next[i] = heat[i] +
                0.2 * (heat[i - side] + heat[i + side] + heat[i - 1] + heat[i + 1] - 4 * heat[i]);
}

int main(int argc, char **argv) {
  long side = argument(argc, argv, 1, 256), steps = argument(argc, argv, 2, 1000);
  long size = side * side;
  double *heat[2] = {allocate(size, sizeof(double)), allocate(size, sizeof(double))};
  for (long i = 0; i < size; i++)
    heat[0][i] = heat[1][i] = i < side ? 100 : 20;

  double start = now();
  for (long step = 0; step < steps; step++)
    diffuse(side, heat[step % 2], heat[(step + 1) % 2]);
  print_time_since(start);

  double total = 0;
  for (long i = 0; i < size; i++)
    total += heat[steps % 2][i];
  printf("mean temperature %.10g\n", total / size);
}
