// --print-plan lists each staged nest as loops with directives, and remarks use the user's names.
// RUN: pagelane-cc -O2 --machine=scima --print-plan -c %s -o %t.o | FileCheck %s
// RUN: pagelane-cc -O2 -march=x86-64-v3 --print-plan -c %s -o %t.o | FileCheck %s --check-prefix=HOST
// RUN: pagelane-cc -O2 --machine=scima -Rpass=pagelane-stage -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: pagelane-cc -O2 --machine=scima --stage=off --print-plan -c %s -o %t.o | count 0

typedef struct {
  int rows, columns;
  double *data;
} Matrix;

static double at(const Matrix *m, int row, int column) {
  return m->data[row * m->columns + column];
}

// CHECK: print-plan.c:[[@LINE+21]]: the plan for this nest
// CHECK: these are for {{.*}}a->rows = 1000
// CHECK-DAG: #pragma scm begin (c, 20, 40, 0, 0)
// CHECK-DAG: #pragma scm begin (a->data, 20, 8, 0, 0)
// CHECK-DAG: #pragma scm begin (b->data, 8, 40, 0, 0)
// CHECK-DAG: for (long i_first = 0; i_first <= a->rows - 1; i_first += 20) {
// CHECK-DAG: #pragma scm load (b->data, k_first, j_first, 8, 40)
// CHECK: c[i][j] = a->data[i][k] * b->data[k][j] + c[i][j];
// CHECK: #pragma scm store (c)
// CHECK: #pragma scm end (c)

// HOST: #pragma scm load (b->data, k_first, j_first, 8, 40)
// HOST: #pragma unroll_and_jam(6)
// HOST-NEXT: for (long i =
// HOST-NEXT: #pragma omp simd
// HOST-NEXT: for (long j =

// REMARK: print-plan.c:[[@LINE+4]]:3: remark: staged nest: tiles over i, j, k;
// REMARK-SAME: c, a->data, b->data on chip
void product(double *c, const Matrix *a, const Matrix *b) {
#pragma scm tile(20, 40, 8)
  for (int i = 0; i < a->rows; i++)
    for (int j = 0; j < b->columns; j++) {
      double sum = 0;
      for (int k = 0; k < a->columns; k++)
        sum += at(a, i, k) * at(b, k, j);
      c[i * b->columns + j] = sum;
    }
}

// CHECK: print-plan.c:[[@LINE+6]]: the plan for this nest
// CHECK: for (long k = 0; k <= n - 1; k++) {
// CHECK: #pragma scm begin (d,
// CHECK: #pragma scm begin (d_2,
// CHECK: d[i][j] = (({{.*}}) < d[i][j]) ?
void shortest_paths(int n, int d[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        d[i][j] = d[i][k] + d[k][j] < d[i][j] ? d[i][k] + d[k][j] : d[i][j];
}
