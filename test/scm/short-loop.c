// A loop that is short enough to be unrolled away is still checked once, and unrolled afterwards.
// RUN: pagelane-cc -O2 '-Rpass=pagelane-stage|loop-unroll' -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: a: on chip in one buffer; references checked before their loop: 1, where they stand: 0
// CHECK: completely unrolled loop with 8 iterations
double sum_of_columns(double (*a)[100], int columns) {
  double sum = 0;
#pragma scm begin(a, 8, 1, 0, 0)
  for (int j = 0; j < columns; j++) {
#pragma scm load(a, 0, j, 8, 1)
    for (int i = 0; i < 8; i++)
      sum += a[i][j];
  }
#pragma scm end(a)
  return sum;
}
