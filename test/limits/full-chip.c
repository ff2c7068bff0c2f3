// A loop whose streams find on-chip memory taken runs from main memory.
// RUN: pagelane-cc -O2 --machine=scima --set=onchip.size=32K %s -o %t
// RUN: env PAGELANE_REPORT=%t.json %t | grep -x 'sum 300000'
// RUN: grep -Eq '"page_loads": ?[1-9]' %t.json
// RUN: env PAGELANE_REPORT=%t.json %t full | grep -x 'sum 300000'
// RUN: not grep -Eq '"page_loads": ?[1-9]' %t.json
#include <scm.h>
#include <stdio.h>

enum { N = 300000 };
static int totals[N], terms[N];

__attribute__((noinline)) static void accumulate(void) {
  for (int i = 1; i < N; i++)
    totals[i] = totals[i - 1] + terms[i];
}

int main(int argc, char **argv) {
  (void)argv;
  void *taken = scm_alloc(argc > 1 ? 32 << 10 : 1);
  for (int i = 0; i < N; i++)
    terms[i] = i % 3;
  accumulate();
  printf("sum %d\n", totals[N - 1]);
  scm_free(taken);
}
