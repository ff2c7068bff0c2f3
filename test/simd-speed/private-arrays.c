// Short private arrays need no gathers or scatters, however lanes index them.
// RUN: %S/../vectorize/Inputs/run-twins %s %t -ffp-contract=off
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --stage=off --vectorize=on -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s
#include "../vectorize/Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @insertion_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: {{x ptr>|icmp eq <8 x i32>}}
// CHECK: store <8 x i32>
// CHECK-NOT: {{x ptr>|icmp eq <8 x i32>}}
// CHECK-LABEL: define {{.*}} @insertion_plain(
KERNEL(insertion, {
  int items[6];
  for (int k = 0; k < 6; k++) {
    int item = d->in.i32[i + k * 7], at = k;
    for (; at > 0 && items[at - 1] > item; at--)
      items[at] = items[at - 1];
    items[at] = item;
  }
  d->out.i32[i] = items[n % 6] - 3 * items[5];
})

// CHECK-LABEL: define {{.*}} @histogram_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: x ptr> %{{.*}}, <8 x i1>
// CHECK: icmp eq <8 x i32> %{{.*}}, splat (i32 12)
// CHECK-LABEL: define {{.*}} @histogram_plain(
KERNEL(histogram, {
  int counts[4] = {0};
  for (int k = 0; k < n; k++)
    if (d->in.i32[i + k] > -500)
      counts[d->in.i32[i + k + 9] & 3] += k;
  d->out.i32[i] = counts[d->in.i32[i] & 3];
})

KERNEL(bytes, {
  uint8_t marks[16] = {0};
  for (int k = 0; k < n; k++)
    marks[d->in.u8[i + k] & 15] += k;
  d->out.u8[i] = marks[d->in.u8[i] >> 4] + marks[n];
})

// The index is out of bounds when no lane takes the branch.
KERNEL(untaken, {
  double values[3] = {1, 2, 3};
  if (d->in.u8[i] > 100 + n * 1000)
    values[n * 100000000L + 1] = d->in.f64[i];
  d->out.f64[i] = values[n % 3] + values[1];
})
