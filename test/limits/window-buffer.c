// On host a window has a buffer of up to 1 MiB. A larger one stays closed.
// RUN: pagelane-cc -O2 -Wl,--wrap=malloc %s -o %t && %t | FileCheck %s
// CHECK: 131072 elements: sum 131072, buffer of 1024 KiB
// CHECK: 131073 elements: sum 131073, buffer of 0 KiB
#include <stdio.h>

enum { MOST = (1 << 20) / sizeof(long) };
static long x[2 * MOST + 2];
static volatile size_t asked;

void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes) { return __real_malloc(asked = bytes); }

__attribute__((noinline)) static void add_even_elements(int count) {
  long sum = 0;
#pragma scm begin(x, count, 1)
#pragma scm load(x, 0, count)
  for (int i = 0; i < count; i++)
    sum += x[2 * i];
#pragma scm end(x)
  printf("%d elements: sum %ld, buffer of %zu KiB\n", count, sum, asked >> 10);
}

int main(void) {
  for (int i = 0; i < 2 * MOST + 2; i++)
    x[i] = 1 + i % 2;
  add_even_elements(MOST);
  add_even_elements(MOST + 1);
}
