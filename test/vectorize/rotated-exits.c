// A loop that tests its lanes before its counter is rotated, so that leaving becomes a branch.
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fverify-intermediate-code %s -o %t && %t
// RUN: pagelane-cc -O2 -march=native -fverify-intermediate-code %s -o %t && %t
// RUN: pagelane-cc -O2 -march=x86-64-v3 -S -emit-llvm -fno-discard-value-names %s -o - \
// RUN:   | FileCheck %s
#include <assert.h>

void __pagelane_vp_loop(void);

enum { COUNT = 5003 };

// With tests this long, LLVM leaves the two exits apart.
static int orbit(long i, int limit) {
  float x = 0, y = 0, pull = (float)(i * 37 % 256) / 128 - 1;
  int count = 0;
  for (; count < limit && (x * x + y * y) * 0.5F + x * 0.25F <= 4; count++) {
    float next = x * x - y * y + pull;
    y = 2 * x * y + 0.25F;
    x = next;
  }
  return count;
}

// CHECK-LABEL: define {{.*}} @orbits(
// CHECK: fcmp {{.*}} <8 x float>
// CHECK: {{^}}rare{{.*}}:
// CHECK: select <8 x i1> {{.*}}, <8 x i32>
// CHECK: bitcast <8 x i1>
// CHECK: masked.store
__attribute__((noinline)) void orbits(long n, int limit, int *counts) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    counts[i] = orbit(i, limit);
  }
}

int main(void) {
  static int counts[COUNT];
  for (int limit = 0; limit < 200; limit = 2 * limit + 1) {
    orbits(COUNT, limit, counts);
    for (long i = 0; i < COUNT; i++)
      assert(counts[i] == orbit(i, limit));
  }
}
