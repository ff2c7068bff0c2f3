// Without fast gathers, each lane loads by itself with no branch, and inactive lanes touch nothing.
// RUN: %S/../vectorize/Inputs/run-twins %s %t -ffp-contract=off
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --stage=off --vectorize=on -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s
#include "../vectorize/Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @chase_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: @llvm.masked.gather
// CHECK-COUNT-8: load volatile {{ptr|i64}}
// CHECK-NOT: @llvm.masked.gather
// CHECK-LABEL: define {{.*}} @chase_plain(
KERNEL(chase, {
  int at = d->in.i32[i], sum = 0;
  while (at > 0 && sum < 5000) {
    sum += at;
    at = d->in.i32[at];
  }
  d->out.i32[i] = sum;
})

KERNEL(wild_when_inactive, {
  long at = d->in.i32[i] > 0 ? i * 3 : (long)d->in.u64[i] >> 20;
  if (d->in.i32[i] > n)
    d->out.f64[at] = d->in.f64[at + 1];
})
