// Branches, inner loops and jumps, uniform and divergent, give the bits of the scalar loop.
// RUN: %S/Inputs/run-twins %s %t -g
#include "Inputs/twins.h"

KERNEL(nested_branches, {
  int x = d->in.i32[i];
  if (x > 0) {
    if (n > 3)
      d->out.i32[i] = x;
    else if (x & 1)
      d->out.f64[i] = d->in.f64[i] * 3;
  } else {
    d->out.u8[i] = x;
  }
})

KERNEL(escape_time, {
  double re = d->in.f64[i], im = d->in.f32[i], x = 0, y = 0;
  int steps = 0;
  for (; steps < 10 * n && x * x + y * y < 4; steps++) {
    double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  d->out.i32[i] = steps;
  d->out.f64[i] = x;
})

KERNEL(uniform_inner_loop, {
  double sum = 0;
  for (long j = 0; j < n % ROWS; j++)
    sum += d->in.f64[j * COUNT + i] * d->in.f64[j];
  d->out.f64[i] = sum;
})

KERNEL(leaving_two_loops, {
  int j, k = -1;
  for (j = 0; j < n; j++)
    for (k = 0; k < 9; k++) {
      if (d->in.u8[i + k] < 40)
        continue;
      if (d->in.u8[i + j + k] < 20)
        goto found;
      if (d->in.u8[i + k] > 230)
        break;
    }
found:
  d->out.i32[i] = j * 100 + k;
})

KERNEL(falling_through, {
  int x = 1;
  switch (d->in.u8[i] % 6) {
  case 0:
    d->out.u8[i] = 1;
    [[fallthrough]];
  case 1:
    x += d->in.i32[i];
    break;
  case 4:
    continue;
  default:
    x = n;
  }
  d->out.i32[i] = x;
})

KERNEL(jump_into_a_loop, {
  int x = d->in.u8[i];
  if (x & 1)
    goto middle;
  while (x < 300) {
    d->out.i32[i] += x;
  middle:
    x += d->in.u8[x] + 1;
  }
  d->out.i16[i] = x;
})

KERNEL(assertion_that_holds, {
  if (d->in.i32[i] > 5000)
    abort();
  d->out.i32[i] = d->in.i32[i];
})
