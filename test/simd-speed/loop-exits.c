// Lanes that leave a loop take their counts along without blends, and uniform tests stay scalar.
// RUN: %S/../vectorize/Inputs/run-twins %s %t -ffp-contract=off
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --stage=off --vectorize=on -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s
#include "../vectorize/Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @limited_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK: {{^}}inner{{[.i0-9]*}}:
// CHECK-NOT: insertelement
// CHECK: [[MORE:%[0-9]+]] = freeze i1
// CHECK-NEXT: br i1 [[MORE]]
// CHECK-LABEL: define {{.*}} @limited_plain(
KERNEL(limited, {
  float x = d->in.f32[i];
  int count = 0;
  do {
    x = x * x - 1.3F;
    count++;
  } while ((count < n * 9) & (x < 1.5F));
  d->out.i32[i] = count;
})

// CHECK-LABEL: define {{.*}} @counted_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK: {{^}}inner{{[.i0-9]*}}:
// CHECK-NOT: {{select|insertelement}}
// CHECK: sub <8 x i32> zeroinitializer
// CHECK-NOT: {{select|insertelement}}
// CHECK: br i1
// CHECK-LABEL: define {{.*}} @counted_plain(
KERNEL(counted, {
  int count = 0;
  for (unsigned x = d->in.i32[i] & 1023; x; x = x * 3 >> 2)
    count++;
  d->out.i32[i] = count;
})

// With so many variables, counts change only behind a branch.
// CHECK-LABEL: define {{.*}} @crowded_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK: {{^}}inner{{[.i0-9]*}}:
// CHECK-NOT: {{select|sub <8 x i32>}}
// CHECK: br i1 {{.*}} !prof
// CHECK: select <8 x i1> {{.*}}, <8 x i32>
// CHECK-LABEL: define {{.*}} @crowded_plain(
KERNEL(crowded, {
  float x = d->in.f32[i], y = 0.5F, z = 1, w = 2;
  int count = 0;
  do {
    x = x + y;
    y = y + z;
    z = z + w * 0.01F;
    w = w * 1.01F + x * 0.001F;
    count++;
  } while (x < d->in.u8[i]);
  d->out.i32[i] = count;
  d->out.f32[i] = y;
})

KERNEL(downwards_with_breaks, {
  long k = n + 20;
  for (unsigned x = d->in.i32[i]; k > 3; k--) {
    if (x % 16 == 3)
      break;
    x = x * 5 + 1;
    if (d->in.u8[i + k] > 240)
      break;
  }
  d->out.u64[i] = k;
})

KERNEL(wrapping_byte, {
  uint8_t count = 250;
  for (int x = d->in.i32[i]; x * 0.15F < 20; x += 7)
    count++;
  d->out.u8[i] = count;
})

KERNEL(nested, {
  int sum = 0;
  for (int j = 0; j < (d->in.u8[i] & 3); j++) {
    int k = j;
    while (k < 9 && d->in.u8[i + k] > 60)
      k++;
    if (k == 7)
      break;
    sum = sum * 10 + k;
  }
  d->out.i32[i] = sum;
})
