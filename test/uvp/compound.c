// What takes several of the unit's instructions stays on the unit.
// RUN: %S/Inputs/run-beside-clang %s %t --emit-uvp=%t.uvp -Rpass-missed='pagelane-(uvp|vectorize)' \
// RUN:   -fno-caret-diagnostics -Werror=pass-failed 2> %t.remarks
// RUN: not grep . %t.remarks
// RUN: FileCheck %s --implicit-check-not=VDIV --implicit-check-not=VREM < %t.uvp
#include "Inputs/data.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#define LOOP _Pragma("omp simd") for (int i = 0; i < N; i++)

// The ends of each type's range, and their neighbours, come up often.
static uint64_t extreme(int i, int bits) {
  uint64_t near_end = ((uint64_t)(i & 1) << (bits - 1)) + (i >> 1) % 5 - 2;
  return i % 3 ? near_end : (uint64_t)d.counts[i] * 0x9e3779b97f4a7c15U;
}

#define BINARY(name, Type, formula)                                                                \
  KERNEL void name(void) {                                                                         \
    static Type xs[N], ys[N], results[N];                                                          \
    for (volatile int i = 0; i < N; i++) {                                                         \
      xs[i] = (Type)extreme(i, 8 * sizeof(Type));                                                  \
      ys[i] = (Type)extreme(d.index[i], 8 * sizeof(Type));                                         \
    }                                                                                              \
    LOOP {                                                                                         \
      Type x = xs[i], y = ys[i];                                                                   \
      results[i] = (Type)(formula);                                                                \
    }                                                                                              \
    memcpy(d.y, results, sizeof results);                                                          \
  }

#define SATURATED (__builtin_elementwise_add_sat(x, y) ^ __builtin_elementwise_sub_sat(y, x) / 2)

// CHECK: VSAR.i32
BINARY(divide, int32_t, x / 7 ^ y % 10 ^ x / 4 ^ y % 1024 ^ x / INT32_MAX)
BINARY(divide_unsigned, uint32_t, x / 7 ^ y % 10 ^ x / 641 ^ y % INT32_MAX)
BINARY(divide_short, int16_t, x / 3 ^ y % 1000)
BINARY(divide_byte, uint8_t, x / 3 ^ y % 100)
BINARY(divide_long, int64_t, x / 8 ^ y % (1L << 40))
BINARY(saturate, int32_t, SATURATED)
BINARY(saturate_long, int64_t, SATURATED)
BINARY(saturate_unsigned, uint32_t, SATURATED)
BINARY(saturate_byte, uint8_t, x > 200 ? 255 : x + 55)
BINARY(order, int64_t, (x > y) - (x < y))
BINARY(order_unsigned, uint32_t, (x > y) - (x < y))
BINARY(rotate, uint32_t, __builtin_rotateleft32(x, y) + __builtin_rotateright32(y, x))
BINARY(rotate_long, uint64_t, __builtin_rotateright64(x, y))

// LLVM copies the fields that nothing names as one wide integer.
typedef struct Record {
  int key;
  short flags[3];
  double weights[2];
} Record;
Record records[N], copies[N];

KERNEL void copy_records(void) {
  memcpy(records, d.x, sizeof records);
  LOOP {
    Record record = records[i];
    if (d.bytes[i] & 1)
      record = records[d.index[i]];
    record.key ^= i;
    copies[i] = record;
  }
  for (int i = 0; i < N; i++)
    d.y[i] = copies[i].key + copies[i].flags[2] + copies[i].weights[0] + copies[i].weights[1];
}

// A product that gives NaN calls a function, which returns two values.
KERNEL void multiply(double complex *y, double complex *x) {
  x[5] = __builtin_complex((double)INFINITY, (double)INFINITY);
  y[5] = 2;
  LOOP y[i] *= x[i];
}

// CHECK: y[i] = x[i] - 1;
// CHECK: VADD.f64
KERNEL void asks_for_vectors(int n, double *y, const double *x) {
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; i++)
    y[i] = x[i] - 1;
}

int main(void) {
  RUN(divide());
  RUN(divide_unsigned());
  RUN(divide_short());
  RUN(divide_byte());
  RUN(divide_long());
  RUN(saturate());
  RUN(saturate_long());
  RUN(saturate_unsigned());
  RUN(saturate_byte());
  RUN(order());
  RUN(order_unsigned());
  RUN(rotate());
  RUN(rotate_long());
  RUN(copy_records());
  RUN(multiply((double complex *)d.y, (double complex *)d.x));
  RUN(asks_for_vectors(N, d.y, d.x));
}
