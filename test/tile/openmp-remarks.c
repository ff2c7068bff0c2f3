// Remarks name none of OpenMP's own variables, and say where a pragma keeps a nest from tiles.
// RUN: pagelane-cc -O2 -fopenmp -Rpass=pagelane-stage -Rpass-missed=pagelane-stage --print-plan \
// RUN:   -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=.omp.

void shared(int n, double a[n][n], double b[n][n], double c[n][n]) {
  // CHECK-DAG: remarks.c:[[@LINE+2]]:{{.*}} staged nest: tiles over step1, j, k
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        a[i][j] += b[i][k] * c[k][j];
}

void directed(int n, double a[n][n], double b[n][n], double c[n][n]) {
  // CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} not staged: a pragma asks for vectors in an inner loop
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
#pragma omp simd
      for (int j = 0; j < n; j++)
        a[i][j] += b[i][k] * c[k][j];
}
