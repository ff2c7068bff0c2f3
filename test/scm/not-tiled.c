// A loop that uses a window is not tiled as well, but another loop in the region is.
// RUN: pagelane-cc -O2 --machine=scima -Rpass=pagelane-stage -fno-caret-diagnostics -c %s -o %t.o \
// RUN:   2>&1 | FileCheck %s --implicit-check-not='staged nest'
void scale(double *restrict x, double *restrict y, int n) {
#pragma scm begin(x, 4096, 0)
#pragma scm load(x, 0, n)
  for (int i = 0; i < n; i++)
    x[i] *= 2;
  // CHECK: c:[[@LINE+1]]:3: remark: staged nest
  for (int i = 0; i < n; i++)
    y[i] += 1;
#pragma scm store(x)
#pragma scm end(x)
}
