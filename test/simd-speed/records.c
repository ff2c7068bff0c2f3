// The fields of adjacent records move as whole vectors, unless a store cannot wait for the others.
// RUN: %S/../vectorize/Inputs/run-twins %s %t -ffp-contract=off
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --stage=off --vectorize=on -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s
#include "../vectorize/Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @four_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: @llvm.masked
// CHECK: load <4 x float>
// CHECK-NOT: @llvm.masked
// CHECK-COUNT-8: store <4 x float>
// CHECK-LABEL: define {{.*}} @four_plain(
KERNEL(four, {
  const float *in = &d->in.f32[4 * i];
  float x = in[0], y = in[1], z = in[2], w = in[3], *out = &d->out.f32[4 * i];
  out[2] = x * y;
  out[0] = z - w;
  out[3] = y;
  out[1] = x + 1;
})

#define REVERSED(name, array, fields)                                                              \
  KERNEL(name, {                                                                                   \
    __typeof__(*d->in.array + 0) record[fields];                                                   \
    _Pragma("unroll") for (int k = 0; k < fields; k++) record[k] = d->in.array[i * fields + k];    \
    _Pragma("unroll") for (int k = 0; k < fields; k++) d->out.array[i * fields + k] =              \
        record[fields - 1 - k] + k;                                                                \
  })

REVERSED(two_doubles, f64, 2)
REVERSED(three_floats, f32, 3)
REVERSED(three_bytes, u8, 3)
REVERSED(four_shorts, i16, 4)

// The arrays of wider types have room for longer records.
#define ROTATED(name, Element, fields)                                                             \
  KERNEL(name, {                                                                                   \
    Element record[fields];                                                                        \
    _Pragma("unroll") for (int k = 0; k < fields; k++) record[k] =                                 \
        ((Element *)d->in.u64)[i * fields + k];                                                    \
    _Pragma("unroll") for (int k = 0; k < fields; k++)((Element *)d->out.u64)[i * fields + k] =    \
        record[(k + 1) % fields] * 3;                                                              \
  })

ROTATED(six_bytes, uint8_t, 6)
ROTATED(eight_bytes, uint8_t, 8)

KERNEL(in_place, {
  d->out.i32[2 * i] += (int)i;
  d->out.i32[2 * i + 1] *= 3;
})

KERNEL(read_back, {
  d->out.i32[2 * i] = (int)i;
  d->out.i32[2 * i + 1] = d->out.i32[2 * i + (n & 1)] + 1;
})

KERNEL(with_gap, {
  int sum = d->in.i32[3 * i] + d->in.i32[3 * i + 2];
  d->out.i32[3 * i] = sum;
  d->out.i32[3 * i + 2] = -sum;
})

KERNEL(overlapping, d->out.f32[i] = d->in.f32[2 * i] + d->in.f32[2 * i + 1] * d->in.f32[2 * i + 2];)
