// Streams are fetched ahead only in runs that end beyond what a cache holds.
// RUN: pagelane-cc -O2 -march=x86-64-v3 --stage=off -S -emit-llvm %s -o - | FileCheck %s
// RUN: pagelane-cc -O2 -march=native -fverify-intermediate-code %s -o %t && %t
#include <stdlib.h>

void __pagelane_vp_loop(void);

// CHECK-LABEL: @halve(
// CHECK: icmp {{.*}}, 209715{{[2-4]$}}
// CHECK: call void @llvm.prefetch
__attribute__((noinline)) void halve(double *a, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] /= 2;
  }
}

// CHECK-LABEL: @count(
// CHECK-NOT: call void @llvm.prefetch
// CHECK-LABEL: @main(
__attribute__((noinline)) void count(double *a, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] = i;
  }
}

int main(void) {
  enum { N = 3000001 };
  double *a = malloc(N * sizeof *a);
  count(a, N);
  halve(a, N);
  for (long i = 0; i < N; i++)
    if (a[i] * 2 != i)
      return 1;
}
