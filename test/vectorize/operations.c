// Arithmetic of every type, intrinsics and calls give the bits of the scalar loop.
// RUN: %S/Inputs/run-twins %s %t -lm -fno-math-errno
#include "Inputs/twins.h"

#include <math.h>

static uint64_t collatz_steps(uint64_t x) {
  uint64_t steps = 0;
  for (; x > 1; steps++)
    x = x & 1 ? 3 * x + 1 : x / 2;
  return steps;
}

__attribute__((noinline)) static int triangle(int x) { return x > 0 ? x + triangle(x - 1) : 0; }

static double special(int choice) {
  static const double values[] = {0.0, -0.0, NAN, 1, -INFINITY};
  return values[choice % 5];
}

KERNEL(division, {
  int divisor = d->in.i32[i] % 5;
  if (divisor) {
    d->out.i32[i] = (int32_t)d->in.u64[i] / divisor + (int32_t)d->in.u64[i] % divisor;
    d->out.i16[i] = (uint32_t)d->in.u64[i] / (uint32_t)d->in.i16[i + 1 | 1];
    d->out.u64[i] = (int64_t)d->in.u64[i] / divisor;
    d->out.u64[i + COUNT] = i % (n + 1) + (uint64_t)i * 3000000 / (d->in.u8[i] + 1);
  }
})

// Exact multiples and their neighbours are where a reciprocal would round wrongly.
KERNEL(uniform_divisors, {
  uint32_t divisor = (uint32_t)d->in.u64[hi] >> hi % 31 | 1;
  uint32_t near_multiple = (uint32_t)d->in.u64[i] / divisor * divisor + i % 3 - 1;
  d->out.i32[i] = near_multiple / divisor;
  d->out.i32[i + COUNT] = (int32_t)near_multiple % ((int32_t)divisor << 1 | 2);
  d->out.u64[i] = (int64_t)(near_multiple >> n) / (int64_t)(d->in.u64[hi] >> n * 10 | 1);
})

KERNEL(dividend_that_outgrows_32_bits, {
  d->out.u64[i] = (i + INT32_MAX - 70) % (n + 3) + (i - 70) / (n + 2) + (90 - i) * 5 % (i + 1);
})

KERNEL(uniform_division_that_no_lane_reaches, {
  if (d->in.u8[i] < 50 * n)
    d->out.i32[i] = 1000 / n;
})

KERNEL(hash, {
  uint64_t x = d->in.u64[i] + i;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (uint64_t)((unsigned __int128)x * 0x94d049bb133111eb >> 64) ^ (x << 7 | x >> 57);
  d->out.u64[i] = x + __builtin_popcountll(x) + __builtin_clzll(x | 1);
})

KERNEL(overflow, {
  int product;
  d->out.u8[i] = __builtin_mul_overflow((int)d->in.u64[i] >> 14, d->in.i16[i], &product);
  d->out.i32[i] = product;
})

KERNEL(real_intrinsics, {
  double x = d->in.f64[i];
  d->out.f64[i] = sqrt(fabs(x)) * x + floor(x * 3) + copysign(1, x) + fma(x, x, 0.1);
  d->out.f32[i] = (float)((long double)x / 3) + (float)lrint(x);
})

KERNEL(zeros_and_nans, {
  double x = special(d->in.u8[i]), y = special(d->in.u8[i + 1]);
  double least = __builtin_elementwise_minimumnum(x, y);
  d->out.f64[i] = isnan(least) ? 7 : least;
  d->out.u8[i] = signbit(x < y ? x : y) != 0;
})

KERNEL(visible_callee, d->out.u64[i] = collatz_steps(d->in.u8[i]) + collatz_steps(i);)
KERNEL(opaque_callee, if (d->in.u8[i] & 1) d->out.i32[i] = triangle(d->in.u8[i]);)
KERNEL(library_call, d->out.f64[i] = sin(d->in.f64[i]) + div(d->in.i32[i], n + 1).rem;)

// The amounts are narrow too, but not constant.
KERNEL(bytes_shifted_by_varying_amounts, {
  int byte = d->in.u8[i], amount = d->in.u8[i + 1] & 7, flag = d->in.f32[i] > 0;
  d->out.u8[i] = (byte << amount) + d->in.u8[i + 2] > 999;
  d->out.i16[i] = ((int8_t)byte >> amount) * 3;
  d->out.i32[i] = (byte >> flag & 2) == 0;
})
