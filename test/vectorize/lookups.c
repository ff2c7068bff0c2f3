// Look-ups in a shared table pass narrow indices through memory, and load neighbours together.
// RUN: %S/Inputs/run-twins %s %t
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --vectorize=on --stage=off -S \
// RUN:   -emit-llvm %s -o - | FileCheck %s
#include "Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @signed_index_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: x ptr>
// CHECK: store volatile <8 x i32>
// CHECK-COUNT-4: load volatile i64
// CHECK-NOT: x ptr>
// CHECK: store <8 x float>
KERNEL(signed_index, d->out.f32[i] = (d->in.f32 + 2048)[(int)(d->in.f32[i] * 500)];)

// CHECK-LABEL: define {{.*}} @pair_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK-NOT: volatile
// CHECK-COUNT-16: load <2 x float>
// CHECK: store <8 x float>
KERNEL(pair, {
  const float *at = d->in.f32 + d->in.u8[i];
  d->out.f32[i] = at[1] - 3 * at[0];
})

// CHECK-LABEL: define {{.*}} @fields_lanes(
// CHECK: {{^}}full.step{{[.i0-9]*}}:
// CHECK: load <4 x float>
// CHECK-LABEL: define {{.*}} @fields_plain(
KERNEL(fields, {
  const float *at = d->in.f32 + 5L * d->in.u8[i];
  if (d->in.i32[i] > 0)
    d->out.i32[i] = at[7] > at[6];
  d->out.f32[i] = (at[2] - at[0]) / (at[3] + 5) * (at[4] - at[1]);
})

KERNEL(narrow_and_wide, {
  long at = (long)(d->in.u64[i] >> 55);
  int bytes = d->in.u8[at] - d->in.u8[at + 1] * d->in.u8[at + 3] + 5 * d->in.u8[at + 2];
  int shorts = d->in.i16[at + 1] - d->in.i16[at];
  d->out.f64[i] = (d->in.f64[at] - d->in.f64[at + 1]) / (bytes + shorts + 0.5);
})

KERNEL(store_between, {
  int32_t *own = d->out.i32 + 4 * i + (d->in.u8[i] & 1);
  int32_t first = own[0];
  d->out.i32[4 * i + 1] = (int32_t)i;
  d->out.u64[i] = (uint64_t)first + own[1];
})

// CHECK-LABEL: define {{.*}} @descend_lanes(
// CHECK: select <8 x i1> %{{.*}}, <8 x i32> splat (i32 4), <8 x i32> splat (i32 8)
// CHECK-LABEL: define {{.*}} @descend_plain(
KERNEL(descend, {
  const int32_t (*nodes)[3] = (const int32_t (*)[3])d->in.i32;
  int depth = 0;
  for (int at = d->in.u8[i]; at >= 0 && depth < 9; depth++)
    at = nodes[at][0] < d->in.i32[i] ? nodes[at][1] : nodes[at][2];
  d->out.i32[i] = depth;
})

// Offsets into a private array are computed in 32 bits.
// CHECK-LABEL: define {{.*}} @tally_lanes(
// CHECK-NOT: ptrtoint <8 x ptr>
// CHECK-LABEL: define {{.*}} @tally_plain(
KERNEL(tally, {
  int counts[32] = {0};
  for (int k = 0; k < 9 + n; k++)
    counts[d->in.u8[i + 100L * k] & 31] += k;
  d->out.i32[i] = counts[d->in.u8[i] >> 3];
})

KERNEL(moving_table, {
  float sum = 0;
  for (int k = 0; k < (d->in.u8[i] & 7); k++)
    sum += (d->in.f32 + 256L * k)[d->in.u8[i + k]];
  d->out.f32[i] = sum;
})

// Steps that are one long chain run four vectors, as loops do.
// RUN: pagelane-cc -O2 -march=x86-64-v3 -Rpass=pagelane -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHAIN
// CHAIN: lookups.c:[[@LINE+1]]:{{.*}} 8 lanes, 4 vectors in flight
KERNEL(chain, {
  int at = d->in.i32[i];
  _Pragma("clang loop unroll(full)") for (int k = 0; k < 8; k++) at = d->in.i32[(at + k) & 1023];
  d->out.i32[i] = at;
})

// Bytes are looked up by scalar loads even where there are gather instructions.
// RUN: pagelane-cc -O2 -march=icelake-server --stage=off -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=BYTES
// BYTES-LABEL: define {{.*}} @translate_lanes(
// BYTES-NOT: @llvm.masked.gather
// BYTES-LABEL: define {{.*}} @translate_plain(
KERNEL(translate, d->out.u8[i] = d->in.u8[i] > 99 ? d->in.u8[3L * d->in.u8[i]] : 7;)
