// Records and strides of bytes and shorts move as whole vectors, though AVX2 cannot mask them.
// RUN: %S/Inputs/run-twins %s %t
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --stage=off -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s
// RUN: pagelane-cc -O2 -march=icelake-server --stage=off -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=AVX512
#include "Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @pixels_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: insertelement
// CHECK: load <16 x i8>
// CHECK-NOT: extractelement
// CHECK: store <16 x i8>
// CHECK-LABEL: define {{.*}} @pixels_plain(
KERNEL(pixels, {
  int red = d->in.u8[3 * i], green = d->in.u8[3 * i + 1], blue = d->in.u8[3 * i + 2];
  d->out.u8[3 * i] = (red + green) >> 1;
  d->out.u8[3 * i + 1] = blue;
  d->out.u8[3 * i + 2] = green - red;
})

KERNEL(one_channel, d->out.i16[i] = d->in.i16[4 * i + 1] ^ d->in.i16[2 * i];)

KERNEL(backwards, d->out.u8[i] = d->in.u8[SIZE - 1 - i] - d->in.u8[SIZE - 1 - 3 * i];)

// Some lanes of many are copied in a loop, not tested one by one.
// CHECK-LABEL: define {{.*}} @some_bytes_lanes(
// CHECK-NOT: @llvm.masked
// CHECK: @llvm.cttz.i32
// CHECK-NOT: @llvm.masked
// CHECK-LABEL: define {{.*}} @some_bytes_plain(
KERNEL(some_bytes, if (d->in.u8[i] > 100) d->out.u8[i] = d->in.u8[i + COUNT];)

KERNEL(spread_bytes, if (d->in.u8[i] > 9) d->out.u8[SIZE - 1 - 2 * i] = d->in.u8[3 * i];)

KERNEL(some_lanes, if (d->in.i32[i] > 0) d->out.i16[2 * i] = d->in.i16[3 * i];)

// A network of four fields keeps its two stages.
// AVX512-LABEL: define {{.*}} @quads_lanes(
// AVX512-COUNT-8: call <16 x float> @llvm.arithmetic.fence
// AVX512-LABEL: define {{.*}} @quads_plain(
KERNEL(quads, {
  const float *quad = d->in.f32 + 4 * i;
  d->out.f32[i] = (quad[0] - quad[1]) / (quad[2] + quad[3] + 5);
})

KERNEL(every_other, d->out.u8[2 * i] = d->in.u8[i] + 1;)

// The stores of a record wait beyond loads that may or may not be from the same array.
#define WIDEN(name, marker)                                                                        \
  __attribute__((noinline)) static void name(int16_t *to, const int16_t *from, long lo, long hi) { \
    _Pragma("clang loop vectorize(disable)") for (long i = lo; i < hi; i++) {                      \
      marker;                                                                                      \
      to[2 * i] = (int16_t)i;                                                                      \
      to[2 * i + 1] = (int16_t)(from[2 * i] + 1);                                                  \
    }                                                                                              \
  }
WIDEN(widen_lanes, __pagelane_vp_loop())
WIDEN(widen_plain, )

// CHECK-LABEL: define {{.*}} @widen_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: store i16
// CHECK: store <8 x i16>
static void crossed_lanes(Data *d, long lo, long hi, int n) {
  widen_lanes(d->out.i16, n & 1 ? d->in.i16 : d->out.i16 + n / 4, lo, hi);
}

static void crossed_plain(Data *d, long lo, long hi, int n) {
  widen_plain(d->out.i16, n & 1 ? d->in.i16 : d->out.i16 + n / 4, lo, hi);
}

__attribute__((constructor)) static void check_crossed(void) {
  compare("crossed", crossed_lanes, crossed_plain);
}
