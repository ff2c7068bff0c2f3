// `off` reaches the nest of a parallel loop, which clang moves to a function of its own.
// RUN: for flags in -g0 -g; do pagelane-cc -O2 -fopenmp $flags -Rpass=pagelane-stage -c %s -o %t.o \
// RUN:   2>&1 | FileCheck %s --implicit-check-not='staged nest' --implicit-check-not=warning \
// RUN:   || exit 1; done

void transpose_twice(int n, float a[restrict n][n], float b[restrict n][n]) {
#pragma scm off
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += b[j][i];
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i][j] += a[j][i];
}
