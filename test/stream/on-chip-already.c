// A loop over a buffer that the user has put on chip uses it where it is.
// RUN: pagelane-cc -O2 --machine=scima %s -o %t
// RUN: env PAGELANE_REPORT=%t.json %t 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: sum 14000
#include <scm.h>
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) static int sum_of(int n, const int *x, const int *index) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[index[i]];
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  int n = 6000 * argc + 1000, x[] = {argc + 1}, *index = scm_alloc(n * sizeof *index);
  memset(index, 0, n * sizeof *index);
  printf("sum %d\n", sum_of(n, x, index));
  scm_free(index);
}
