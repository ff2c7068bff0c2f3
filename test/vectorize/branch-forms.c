// Uniform control flow stays branches; divergent control flow becomes masks.
// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -march=x86-64-v4 \
// RUN:   -mprefer-vector-width=512 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=pagelane-vectorize -S %t.ll | FileCheck %s
void __pagelane_vp_loop(void);

// CHECK-LABEL: @uniform_branch(
// CHECK: full.step{{.*}}:
// CHECK-NOT: @llvm.masked
// CHECK: br i1
// CHECK-NOT: @llvm.masked
// CHECK: store <16 x float>
void uniform_branch(float *a, long n, int mode) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    if (mode)
      a[i] = 1;
    a[i + n] = 2;
  }
}

// CHECK-LABEL: @cheap_branch_is_not_skipped(
// CHECK: full.step{{.*}}:
// CHECK: [[NEGATIVE:%.*]] = fcmp olt <16 x float>
// CHECK-NOT: bitcast <16 x i1>
// CHECK: @llvm.masked.store.v16f32{{.*}} [[NEGATIVE]])
void cheap_branch_is_not_skipped(float *a, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    if (a[i] < 0)
      a[i] = 0;
  }
}

// CHECK-LABEL: @uniform_load_waits_for_a_lane(
// CHECK: fcmp olt <16 x float>
// CHECK: bitcast <16 x i1>
// CHECK: br i1
// CHECK: load float, ptr %floor
void uniform_load_waits_for_a_lane(float *a, long n, const float *floor) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    if (a[i] < 0)
      a[i] = *floor;
  }
}

// CHECK-LABEL: @sums_are_in_flight(
// CHECK: full.step{{.*}}:
// CHECK-COUNT-8: phi <8 x double>
// CHECK-NOT: x i1>
// CHECK-COUNT-8: fadd <8 x double>
void sums_are_in_flight(double *sums, const double *rows, long n, long pitch) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    double sum = 0;
    for (long j = 0; j < 512; j++)
      sum += rows[j * pitch + i];
    sums[i] = sum;
  }
}

static int halvings(double x) {
  int count = 0;
  for (; x > 1; count++)
    x /= 2;
  return count;
}

// CHECK-LABEL: @counter_of_divergent_loop_adds_the_mask(
// CHECK-NOT: call {{.*}}@halvings
// CHECK: inner{{.*}}:
// CHECK: phi <8 x i1>
// CHECK: zext <8 x i1> {{.*}} to <8 x i32>
void counter_of_divergent_loop_adds_the_mask(int *counts, const double *a, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    counts[i] = halvings(a[i]);
  }
}
