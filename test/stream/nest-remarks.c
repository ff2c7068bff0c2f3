// The inner loop of a streamed nest is no loss, and a loop that ends early is blamed where it does.
// RUN: pagelane-cc -O2 --machine=scima -Rpass=pagelane-stage -Rpass-missed=pagelane-stage -c %s \
// RUN:   -o %t.o 2>&1 | FileCheck %s --implicit-check-not='too short to gain'
unsigned char raw[480][640], linear[480][640], table[256];

void correct(void) {
  // CHECK-DAG: remarks.c:[[@LINE+1]]:3: remark: raw: streamed
  for (int y = 0; y < 480; y++)
    for (int x = 0; x < 640; x++)
      linear[y][x] = table[raw[y][x]];
}

void halve(int n, double a[n][n]) {
  // CHECK-DAG: remarks.c:[[@LINE+1]]:3: {{.*}} can end early{{.*}} (line [[@LINE+4]])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i][j] /= 2;
      if (a[i][j] < 0)
        return;
    }
}
