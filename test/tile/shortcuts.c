// Glue is compiled without optimization. A kernel is not, though it rests during the late passes,
// and its innermost loop sees what it does not change as single terms.
// RUN: pagelane-cc -O2 -mavx2 -mfma -fverify-intermediate-code -S -emit-llvm %s -o - | FileCheck %s
// RUN: pagelane-cc -O2 --machine=scima -S -emit-llvm %s -o - | FileCheck %s --check-prefix=MODEL

// CHECK: define {{.*}} @product.staged({{.*}} #[[GLUE:[0-9]+]] {
// CHECK: define {{.*}} @product.kernel({{.*}} #[[KERNEL:[0-9]+]] {
// CHECK: freeze ptr
// CHECK-DAG: attributes #[[GLUE]] = { noinline nounwind optnone
// CHECK-DAG: attributes #[[KERNEL]] = { {{.*}} nounwind {{memory|uwtable}}

// MODEL: @product.staged
// MODEL-NOT: optnone
void product(int n, double c[n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// The scaling runs far less often than the sum, so only the sum gets eight vectors.
// RUN: pagelane-cc -O2 -mavx2 -mfma -Rpass=pagelane-vectorize -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MINOR
// MINOR: 4 lanes, 8 vectors in flight
// MINOR-NOT: 8 vectors
void triangle(int n, double b[n][n], double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      for (int k = i + 1; k < n; k++)
        b[i][j] += a[k][i] * b[k][j];
      b[i][j] *= 1.5;
    }
}
