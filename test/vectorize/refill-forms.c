// Which loops get code that refills their lanes, and how it closes their ranks.
// DEFINE: %{emit} = pagelane-cc -O2 -fopenmp-simd --vectorize=on -S -emit-llvm %s -o -
// RUN: %{emit} -march=x86-64-v3 | FileCheck %s -DPACK=x86.avx2.permd
// RUN: %{emit} -march=x86-64-v4 | FileCheck %s -DPACK=experimental.vector.compress
// RUN: %{emit} -march=x86-64-v3 -Os -Rpass-analysis=pagelane 2>&1 | not grep 'are refilled'
// RUN: %{emit} -march=x86-64 -Rpass-analysis=pagelane 2>&1 | not grep 'are refilled'

static unsigned shrink(unsigned x) {
  while (x > 1000)
    x = x * 2654435761U + 1;
  return x;
}

// CHECK-LABEL: @refilled(
// CHECK-NOT: alloca [
// CHECK: call void @refilled.{{.*}}refill(
void refilled(const unsigned *from, unsigned *to, long n) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    to[i] = shrink(from[i]);
}

// CHECK-LABEL: @with_safelen(
// CHECK-NOT: refill
void with_safelen(const unsigned *from, unsigned *to, long n) {
#pragma omp simd safelen(64)
  for (long i = 0; i < n; i++)
    to[i] = shrink(from[i]);
}

// CHECK-LABEL: @stores_first(
// CHECK-NOT: refill
void stores_first(const unsigned *from, unsigned *marks, unsigned *to, long n) {
#pragma omp simd
  for (long i = 0; i < n; i++) {
    marks[i] = 1;
    to[i] = shrink(from[i]);
  }
}

// CHECK-LABEL: @reads_adjacent(
// CHECK-NOT: refill
void reads_adjacent(const int *rows, int *to, long n) {
#pragma omp simd
  for (long i = 0; i < n; i++) {
    int k = 0;
    while (rows[k * n + i])
      k++;
    to[i] = k;
  }
}

// CHECK-LABEL: define internal void @refilled.
// CHECK: alloca [
// CHECK: call {{.*}} @llvm.[[PACK]]
