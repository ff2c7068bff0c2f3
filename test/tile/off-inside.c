// `scm off` before an inner loop keeps staging from the loops around it too, since they contain it.
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -c %s -o %t 2>&1 | FileCheck %s
// RUN: pagelane-cc -O2 -mavx2 -Rpass=pagelane-stage -DOFF -c %s -o %t 2>&1 | count 0
// RUN: pagelane-cc -O2 --machine=scima -Rpass=pagelane-stage -DOFF -c %s -o %t 2>&1 | count 0
// CHECK: staged nest
void transpose(int n, double to[n][n], const double from[n][n]) {
  for (int i = 0; i < n; i++) {
#ifdef OFF
#pragma scm off
#endif
    for (int j = 0; j < n; j++)
      to[i][j] = from[j][i];
  }
}
