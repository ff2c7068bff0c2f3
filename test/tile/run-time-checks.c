// The staged form runs only if the nest is large, and its arrays are what they seemed.
// RUN: %staged_ir | FileCheck %s --check-prefix=IR
// RUN: clang-22 -DPLAIN %s -o %t.plain && %t.plain > %t.expected
// RUN: for machine in host scima; do pagelane-cc -O2 --machine=$machine %s -o %t \
// RUN:   -fverify-intermediate-code -Wl,--wrap=__pagelane_extents_are_apart && \
// RUN:   %t 2> %t.log | diff %t.expected - && FileCheck %s < %t.log || exit 1; done

#include <stdbool.h>
#include <stdio.h>

enum { N = 67, ROOM = 4 * N * N };

// IR-LABEL: define {{.*}} @product(
// IR: [[RAN:%.*]] = call i1 @product.staged(
// IR-NEXT: br i1 [[RAN]]
// IR: store i32
// IR-LABEL: define {{.*}} @product.staged(
// IR: call i8 @__pagelane_extents_are_apart
// IR: ret i1 false
// IR: call void @__pagelane_band_run
__attribute__((noinline)) void product(const unsigned *size, unsigned pitch, unsigned *c,
                                       const unsigned *a, const unsigned *b) {
  for (unsigned i = 0; i < *size; i++)
    for (unsigned j = 0; j < *size; j++)
      for (unsigned k = 0; k < *size; k++)
        c[i * pitch + j] = (c[i * pitch + j] + a[i * N + k] * b[k * N + j]) % N;
}

static volatile bool ran_staged; // the compiler knows that the real check writes no variable
#ifndef PLAIN
bool __real___pagelane_extents_are_apart(const void *extents, long count);
bool __wrap___pagelane_extents_are_apart(const void *extents, long count) {
  return ran_staged = __real___pagelane_extents_are_apart(extents, count);
}
#endif

static unsigned memory[ROOM];

static void try(const char *name, unsigned size, unsigned *size_place, unsigned pitch,
                unsigned *c) {
#pragma scm off
  for (unsigned i = 0; i < ROOM; i++)
    memory[i] = i * i % 1009;
  *size_place = size;
  ran_staged = false;
  product(size_place, pitch, c, memory, memory + N * N);
  fprintf(stderr, "%s: %s\n", name, ran_staged ? "staged" : "as written");
  unsigned sum = 0;
#pragma scm off
  for (unsigned i = 0; i < ROOM; i++)
    sum = sum * 31 + memory[i];
  printf("%u\n", sum);
}

int main(void) {
  unsigned size, *after = memory + 2 * N * N;
  // CHECK: large: staged
  try("large", N, &size, N, after);
  // CHECK: small: as written
  try("small", 3, &size, N, after);
  // CHECK: empty: as written
  try("empty", 0, &size, N, after);
  // CHECK: one element shared: as written
  try("one element shared", N, &size, N, after - 1);
  // CHECK: rows overlap: as written
  try("rows overlap", N, &size, N - 1, after);
  // CHECK: size overwritten: as written
  try("size overwritten", N, after + 5 * N, N, after);
}
