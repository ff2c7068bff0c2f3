// Scales one field of each record: a stream with a stride.
#include "driver.h"

typedef struct Body {
  double position[3], velocity[3], mass, charge, radius;
} Body;

KERNEL void field(int n, double *weights, const Body *bodies) {
  for (int i = 0; i < n; i++)
    weights[i] = 9.81 * bodies[i].mass;
}

void run(int n) {
  double *weights = doubles(n);
  Body *bodies = doubles(n * sizeof(Body) / sizeof(double));
  MEASURE(field(n, weights, bodies));
}
