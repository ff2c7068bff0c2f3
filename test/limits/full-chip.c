// A loop whose streams find on-chip memory taken runs from main memory.
// RUN: pagelane-cc -O2 --machine=scima --set=onchip.size=32K %s -o %t
// RUN: env PAGELANE_REPORT=%t.json %t | grep -x 'sum 900000'
// RUN: grep -Eq '"page_loads": ?[1-9]' %t.json
// RUN: env PAGELANE_REPORT=%t.json %t full | grep -x 'sum 900000'
// RUN: not grep -Eq '"page_loads": ?[1-9]' %t.json
#include <scm.h>
#include <stdio.h>

enum { N = 300000 };
static int indices[N], values[] = {2, 3, 4};

__attribute__((noinline)) static int sum_of(int n, const int *x, const int *index) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[index[i]];
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  void *taken = scm_alloc(argc > 1 ? 32 << 10 : 1);
  for (int i = 0; i < N; i++)
    indices[i] = i % 3;
  printf("sum %d\n", sum_of(N, values, indices));
  scm_free(taken);
}
