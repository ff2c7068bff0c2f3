// The original is priced as LLVM compiles it: with a loop for an increment of 1, and with the two
// parts of a complex number in one vector.
// RUN: pagelane-cc -O2 -Rpass=pagelane-stage -Rpass-analysis=pagelane-stage -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// RUN: pagelane-cc -O2 --print-plan -fverify-intermediate-code -c %s -o %t.o \
// RUN:   | FileCheck %s --check-prefix=PLAN

// CHECK: pairs.c:[[@LINE+2]]:{{.*}} nest not staged: tiles would not make it faster
void add_rows(int rows, int columns, const double *a, const double *weights, double *y, int step) {
  for (int r = 0; r < rows; r++)
    if (weights[r] != 0)
      for (int c = 0; c < columns; c++)
        y[c * step] += weights[r] * a[r * columns + c];
}

// Sums side by side gain whatever the increments. The plan assumes a value for `first`, which is
// only in a subscript.
// CHECK: pairs.c:[[@LINE+4]]:{{.*}} staged nest: {{.*}} side by side
// PLAN: these are for {{.*}}first = 3
void row_products(int rows, int columns, const double *a, const double *x, double *y, long step,
                  long first) {
  for (int r = 0; r < rows; r++) {
    double sum = 0;
    for (int c = 0; c < columns; c++)
      sum += a[r * columns + c] * x[first + c * step];
    y[r] = sum;
  }
}

// CHECK: pairs.c:[[@LINE+2]]:{{.*}} nest not staged: tiles would not make it faster
void complex_products(int n, const double (*a)[n][2], const double (*b)[n][2], double (*c)[n][2]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double re = 0, im = 0;
      for (int k = j; k < n; k++) {
        re += a[i][k][0] * b[j][k][0] - a[i][k][1] * b[j][k][1];
        im += a[i][k][0] * b[j][k][1] + a[i][k][1] * b[j][k][0];
      }
      c[i][j][0] = re, c[i][j][1] = im;
    }
}
