// Loops whose lanes are refilled give the bits of the scalar loop.
// RUN: %S/Inputs/run-twins %s %t -fno-math-errno
// RUN: %S/Inputs/build-twins %s %t -march=x86-64-v3 --set=vector.length=2 -g && %t
// RUN: %S/Inputs/build-twins %s %t -march=x86-64-v3 -Rpass-analysis=pagelane -fno-math-errno
// RUN: FileCheck %s < %t.remarks
// CHECK-COUNT-9: are refilled
#define LONG_RUNS
#include "Inputs/twins.h"

#include <math.h>

KERNEL(counted, {
  int count = 0;
  for (uint32_t x = d->in.u8[i] + 1; x != 1; count++)
    x = x & 1 ? 3 * x + 1 : x >> 1;
  d->out.i32[i] = count;
})

KERNEL(limited, {
  double re = d->in.f64[i] / 2, x = 0, y = 0;
  float im = d->in.f32[i] / 2;
  int count = 0;
  for (; count < 30 * n && x * x + y * y < 4; count++) {
    double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  d->out.i32[i] = count;
  d->out.f64[i] = x + re;
})

KERNEL(three_exits, {
  uint64_t x = d->in.u64[i];
  for (int k = 0;; k++) {
    x = x * 6364136223846793005U + k;
    if (x >> 58 == 1) {
      d->out.i16[i] = k;
      break;
    }
    if (x >> 58 == 2) {
      d->out.u64[i] = x;
      break;
    }
    if (k > 40 * n) {
      d->out.u8[i] = 1;
      break;
    }
  }
})

KERNEL(entered_by_some, {
  float x = d->in.f32[i];
  if (i % 1000 < 700 && d->in.u8[i] > 60) {
    int scale = d->in.i32[n] | 1;
    for (int k = 0; k < (d->in.i32[i] & 127); k++)
      x = sqrtf(fabsf(x)) + (float)(k * scale);
  }
  d->out.f32[i] = x;
})

KERNEL(index_inside, {
  long x = i;
  for (; (x * x + i) % 61 > 1 && x < i + 200; x += 3)
    ;
  d->out.u64[i] = x;
})

KERNEL(pointers, {
  const uint8_t *at = &d->in.u8[d->in.i32[i] + 1024];
  while (*at > 7)
    at++;
  d->out.i32[i] = at - d->in.u8;
})

KERNEL(own_row, {
  const uint8_t *row = &d->in.u8[(d->in.i32[i] & 511) * 16];
  int k = 0;
  while (k < 200 && row[k] + row[k + 1] > 60)
    k++;
  d->out.i32[i] = k;
})

KERNEL(narrow, {
  uint8_t x = d->in.u8[i];
  _Bool odd = 0;
  for (; x > 4; x = x * 5 + 1)
    odd = odd != (x > 100);
  d->out.i16[i] = x + 8 * odd;
})

KERNEL(loops_inside_and_after, {
  uint32_t x = d->in.u64[i], sum = 0;
  for (int k = 0; k < 100 && x % 32; k++)
    for (int j = 0; j <= (int)(x & 3) + n % 2; j++)
      x = (x ^ x >> 13) * 2654435761U + j;
  for (; x; x >>= 3)
    sum += x & 7;
  d->out.i32[i] = sum;
})
