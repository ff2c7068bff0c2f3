// Tests of the iteration's number choose the ranges that run, and leave the body without masks.
// RUN: %S/Inputs/run-twins %s %t
// RUN: pagelane-cc -O2 -g -march=x86-64-v3 -fverify-intermediate-code -fno-discard-value-names \
// RUN:   --stage=off -S -emit-llvm %s -o - | FileCheck %s
#include "Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @window_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: masked
// CHECK: store <4 x double>
// CHECK-LABEL: define {{.*}} @window_plain(
KERNEL(window, if (n != 3 && i > n && i <= hi - 9) d->out.f64[i] = d->in.f64[i] * d->in.f64[n];)

KERNEL(all_but_one, if (i != 70 + n) d->out.i32[i] = d->in.i32[i];)
KERNEL(only_one, if (i - lo == n) d->out.i32[i] += d->in.i32[i];)
KERNEL(outside, if (i < 10 || i > 40) d->out.u8[i] = d->in.u8[i];)
KERNEL(bound_on_the_left, if (d->in.i32[n] >= (int)i && 3 * n < i) d->out.i16[i] = 1;)
KERNEL(unsigned_wrap, if ((uint32_t)i - 20 * n >= 50) d->out.f32[i] = 2;)
KERNEL(signed_wrap, if ((int32_t)((uint32_t)i + INT32_MAX - 30) > n) d->out.f32[i] = 3;)
KERNEL(with_data, if (d->in.u8[i] & 1 && i >= 3 * n) d->out.u64[i] = i;)
KERNEL(protects_a_division, if (n && i < 1000 / n) d->out.u64[i] = i / n;)

KERNEL(nested, {
  if (i <= n)
    continue;
  int count = d->in.u8[i] % 4;
  if (!count || i >= hi - n)
    continue;
  for (int k = 0; k < count; k++)
    d->out.i32[i + k * COUNT] = i > n;
})

KERNEL(after_an_effect, {
  d->out.u8[i] = 1;
  if (i > 9)
    d->out.u8[i + COUNT] = 2;
})
