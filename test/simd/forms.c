// What simd loops become in IR.
// RUN: clang -O2 -march=x86-64-v3 -fopenmp-simd -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=pagelane-simd -S %t.ll | FileCheck %s --check-prefix=OUTLINED
// RUN: %opt -passes='default<O2>' -S %t.ll | FileCheck %s --implicit-check-not=__pagelane \
// RUN:   --implicit-check-not=masked.gather --implicit-check-not=masked.scatter
// RUN: %opt -passes='pagelane-simd<vectorize=off>' -S %t.ll | not grep __pagelane

// The accumulators stay in registers, and are combined once.
// CHECK-LABEL: define {{.*}} @sum_of_halvings(
// CHECK: fadd <8 x float>
// CHECK-NOT: store
// CHECK: call reassoc float @llvm.vector.reduce.fadd
// OUTLINED-LABEL: define {{.*}} @sum_of_halvings.vp(
// OUTLINED: call i64 @__pagelane_vp_index(
// OUTLINED: call void @__pagelane_vp_fold.{{[0-9]+}}.float(ptr %{{.*}}, float %{{.*}}, i1 true)
float sum_of_halvings(const float *x, int n) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    float y = x[i];
    while (y > 1)
      y /= 2;
    sum += y;
  }
  return sum;
}

// The inner counter of a collapsed nest is consecutive: whole vectors, and no division in lanes.
// CHECK-LABEL: define {{.*}} @collapsed(
// CHECK-NOT: div <
// CHECK: store <8 x i32>
// OUTLINED-LABEL: define {{.*}} @collapsed.vp(
// OUTLINED-NOT: sdiv
void collapsed(int *out, long rows, long columns) {
#pragma omp simd collapse(2)
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++) {
      int x = out[i * columns + j];
      while (x > 9)
        x >>= 1;
      out[i * columns + j] = x;
    }
}

// CHECK-LABEL: define {{.*}} @four_apart(
// CHECK-NOT: <8 x i32>
// CHECK: store <4 x i32>
// CHECK-NOT: <8 x i32>
// CHECK: ret void
// OUTLINED-LABEL: define {{.*}} @four_apart.vp(
// OUTLINED: "pagelane-safelen"="4"
void four_apart(int *a, long n) {
#pragma omp simd safelen(4)
  for (long i = 0; i < n; i++) {
    int x = a[i];
    while (x > 9)
      x >>= 1;
    a[i + 4] = x;
  }
}
