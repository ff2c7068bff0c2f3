// A loop may be entered from a block that comes later in the source.
// RUN: timeout 60 pagelane-cc -O2 -Rpass-analysis=pagelane-classify -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: remark: m[].data: stream
struct Matrix {
  double *data;
};

void clear(struct Matrix *m, int rows, int n) {
  for (int row = 0; row < rows; row++) {
    int i;
    goto start;
  again:
    m[row].data[i++] = 0;
    if (i < n)
      goto again;
    continue;
  start:
    i = 0;
    goto again;
  }
}
