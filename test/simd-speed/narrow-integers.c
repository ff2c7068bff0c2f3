// Arithmetic on bytes runs in 16 bits where its range fits, and only there.
// RUN: %S/../vectorize/Inputs/run-twins %s %t -ffp-contract=off
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --stage=off --vectorize=on -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s
#include "../vectorize/Inputs/twins.h"

#define A d->in.u8[i]
#define B d->in.u8[i + 1]
#define C ((int8_t)d->in.u8[i + 2])

// CHECK-LABEL: define {{.*}} @gradient_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: x i32> %
// CHECK: @llvm.abs.v32i16
// CHECK-NOT: x i32> %
// CHECK: store <32 x i8>
// CHECK-LABEL: define {{.*}} @gradient_plain(
KERNEL(gradient, {
  int size = abs(A - B) + abs(2 * B - C);
  d->out.u8[i] = size < 255 ? size : 255;
})

KERNEL(unsigned_product, d->out.u8[i] = (A * B + 255) >> 8;)
KERNEL(signed_product, d->out.i16[i] = (A * C) >> 3;)
KERNEL(too_wide, d->out.u8[i] = (A * B + A * 200) >> 9;)
KERNEL(neither_sign, d->out.u8[i] = (A * B - C * 4) >> 9;)
KERNEL(large_comparison, d->out.u8[i] = A * B > C * 200 ? A : B;)
KERNEL(small_comparison, d->out.u8[i] = (unsigned)(A - B) > (unsigned)C ? A + B > 300 : 7;)
KERNEL(lowest_magnitude, d->out.i16[i] = abs(C * 256) >> 1;)
KERNEL(logical_shift, d->out.u8[i] = (unsigned)(A - B) >> 12;)
KERNEL(bits, d->out.u8[i] = (((A << 7) ^ (B * 129)) | (A & 0x1F0)) >> 9;)
KERNEL(clamped, {
  int value = 3 * A - 2 * B + C, low = value > 0 ? value : 0;
  d->out.u8[i] = low < 255 ? low : 255;
})
