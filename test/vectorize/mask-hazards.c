// A lane that is inactive or has left a loop does nothing more, and keeps its values.
// RUN: %S/Inputs/run-twins %s %t
#define EVERY_TRIP_COUNT
#include "Inputs/twins.h"

int *nowhere;
int zero;

static int store_if_odd(int32_t *to, int value) {
  if (!(value & 1))
    return 0;
  *to = 1000 / value;
  return 1;
}

__attribute__((noinline)) static void count_call(uint8_t *calls) { ++*calls; }

KERNEL(division_by_zero, if (d->in.i32[i] & 3) d->out.i32[i] = (int32_t)i / (d->in.i32[i] & 3);)

KERNEL(division_that_overflows, {
  int64_t divisor = d->in.u8[i] % 4 - 1;
  if (divisor > 0)
    d->out.u64[i] = INT64_MIN / divisor + INT32_MIN % (int32_t)divisor;
})

KERNEL(division_by_zero_in_the_tail,
       d->out.u64[i] = d->in.u64[i] / (hi - i) + 1000 % (int)(hi - i);)

KERNEL(uniform_code_after_all_have_left, {
  for (int j = 0;; j++) {
    if (j >= d->in.u8[i] % 4)
      break;
    if (j == 3)
      d->out.i32[0] = *nowhere / zero;
    d->out.i32[i] += 60 / (3 - j);
  }
})

KERNEL(uniform_code_that_no_lane_reaches, {
  if (d->in.i32[i] > 1024)
    while (*nowhere != n)
      d->out.i32[i]++;
  if (d->in.i32[i] < -1024)
    d->out.i32[0] = n;
  d->out.u8[i] = n;
})

KERNEL(uniform_exit_that_never_comes, {
  int j = 0;
  for (; j != zero - 1; j++)
    if (j * j > d->in.u8[i])
      break;
  d->out.i32[i] = j;
})

KERNEL(callee_under_a_mask,
       if (d->in.u8[i] > 99) d->out.u8[i] = store_if_odd(&d->out.i32[i], d->in.i32[i]);)
KERNEL(opaque_callee_under_a_mask, if (d->in.u8[i] > 99) count_call(&d->out.u8[i]);)

// Only lanes outside the branch, or beyond the last iteration, would raise these flags.
KERNEL(votes, {
  if (d->in.u8[i] & 1) {
    if (d->in.u8[i] * d->in.u8[i] % 4 == 0)
      d->out.i32[0] = 1;
  }
  if (i + (d->in.u8[i] & 1) > hi)
    d->out.i32[1] = 1;
})

KERNEL(values_after_two_exits, {
  float x = d->in.f32[i], before = 0;
  int j = 0, found = -1;
  for (; j < 2 * n; j++) {
    before = x;
    x = x * x - 1;
    if (x > 2) {
      found = 3 * j + n;
      break;
    }
  }
  d->out.f32[i] = before;
  d->out.f64[i] = x;
  d->out.i32[i] = 100 * found + j;
})

KERNEL(pointer_after_a_loop, {
  const uint8_t *next = d->in.u8;
  while (next < d->in.u8 + 9 && *next < d->in.u8[i])
    next++;
  d->out.u8[i] = next[1] + next[i];
})
