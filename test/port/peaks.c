// Each function's peak use of the chip is a remark, which the model bears out.
// RUN: for level in -O0 -O2; do pagelane-cc $level --machine=scima -Rpass-analysis=pagelane-stage \
// RUN:   -fno-caret-diagnostics %s -o %t 2>&1 | grep 'holds at most' > %t$level || exit 1; done
// RUN: FileCheck %s < %t-O0
// RUN: FileCheck %s --check-prefixes=CHECK,STAGED < %t-O2
// RUN: env PAGELANE_REPORT=%t.json %t
// RUN: python3 %S/../scm/Inputs/holds.py 'a.onchip_peak_bytes == 13288' %t.json
#include <scm.h>

#define APART __attribute__((noinline))

double x[4000], y[4000];

// CHECK-DAG: 'windows' holds at most 12288 of 49152 bytes on chip [
APART void windows(void) {
#pragma scm begin(x, 512, 0) buffers(2)
#pragma scm load(x, 0, 512)
#pragma scm begin(y, 512, 0)
#pragma scm load(y, 0, 512)
  for (int i = 0; i < 512; i++)
    y[i] += x[i];
#pragma scm store(y)
#pragma scm end(y)
#pragma scm end(x)
#pragma scm begin(y, 1024, 0)
#pragma scm load(y, 0, 1024)
  x[0] = y[5];
#pragma scm end(y)
}

// CHECK-DAG: 'keeps' holds at most 1000 of 49152 bytes on chip [
APART void *keeps(void) { return scm_alloc(1000); }

// CHECK-DAG: 'branches' holds at most 3000 of 49152 bytes on chip [
APART void branches(int is_large) {
  for (int i = 0; i < is_large + 9; i++)
    if (is_large & i)
      scm_free(scm_alloc(3000));
    else
      scm_free(scm_alloc(2000));
}

// CHECK-DAG: 'sized' holds at most 64 of 49152 bytes on chip, plus buffers whose size or number
APART void sized(int bytes) {
  void *fixed = scm_alloc(64);
  scm_free(scm_alloc(bytes));
  scm_free(fixed);
}

// CHECK-DAG: 'recursive' holds at most 8 of 49152 bytes on chip, plus buffers
APART void recursive(int depth) {
  void *own = scm_alloc(8);
  if (depth)
    recursive(depth - 1);
  scm_free(own);
}

// STAGED-DAG: 'nest' holds at most 0 of 49152 bytes on chip; automatic staging takes up to all
APART void nest(int n, double *to, const double *from) {
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

// CHECK-DAG: peaks.c:[[@LINE+4]]:{{.*}} 'main' holds at most 13288 of 49152 bytes on chip [
int main(int count, char **arguments) {
  void *kept = keeps();
  branches(count);
  windows();
  scm_free(kept);
  windows();
}
