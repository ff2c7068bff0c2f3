// Lanes that leave an inner loop and lanes that stay share one store, if it is to one element.
// RUN: %S/Inputs/run-twins %s %t
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fno-discard-value-names --set=vector.length=8 \
// RUN:   --stage=off -S -emit-llvm %s -o - | FileCheck %s
#include "Inputs/twins.h"

#define INSERT(name, Counter, last, shifted)                                                       \
  KERNEL(name, {                                                                                   \
    float items[10] = {0};                                                                         \
    for (Counter k = 0; k < 9; k++) {                                                              \
      float item = d->in.f32[i + 100L * k];                                                        \
      Counter at = k;                                                                              \
      for (; at > 0 && items[at - 1] > item; at--)                                                 \
        items[at] = shifted;                                                                       \
      items[last] = item;                                                                          \
    }                                                                                              \
    d->out.f32[i] = items[n] - 2 * items[8] + items[9];                                            \
  })

// CHECK-LABEL: define {{.*}} @with_int_lanes(
// CHECK: [[ABOVE:%.*]] = load <8 x float>, ptr %{{.*}}, align
// CHECK: fcmp ogt <8 x float> [[ABOVE]], [[ITEM:%.*]]
// CHECK: select <8 x i1> %{{.*}}, <8 x float> [[ABOVE]], <8 x float> [[ITEM]]
// CHECK-LABEL: define {{.*}} @with_int_plain(
INSERT(with_int, int, at, items[at - 1])
INSERT(with_unsigned, unsigned, at, items[at - 1])
INSERT(with_long, long, at, items[at - 1])
INSERT(with_byte, uint8_t, at, items[at - 1])
INSERT(other_element, int, at + 1, items[at - 1])
INSERT(other_value, int, at, items[at - 1] + items[9])
