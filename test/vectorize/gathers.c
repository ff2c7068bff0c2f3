// A gather whose indices lie side by side becomes scalar loads, unless the indices may have changed.
// RUN: %S/Inputs/run-twins %s %t
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --stage=off -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s
#include "Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @indexed_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: gather
// CHECK: insertelement <4 x double>
// CHECK-NOT: gather
// CHECK: store <4 x double>
// CHECK-LABEL: define {{.*}} @indexed_plain(
KERNEL(indexed, d->out.f64[i] = d->in.f64[d->in.i32[i] + 1024] * 3;)

KERNEL(column, d->out.f32[i] = d->in.f32[i * (n & 3) + 2];)

KERNEL(in_a_loop, {
  float sum = 0;
  for (int k = 0; k < (n & 3); k++)
    sum += d->in.f32[d->in.u8[i + k * COUNT]];
  d->out.f32[i] = sum;
})

KERNEL(overwritten_index, {
  uint8_t index = d->out.u8[i];
  d->out.u8[i] = d->in.u8[i];
  d->out.f64[i] = d->in.f64[index];
})
