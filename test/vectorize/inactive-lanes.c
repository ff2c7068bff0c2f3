// Inactive lanes touch no memory, even beside an unmapped page or gigabytes away, and calls keep
// the order of the iterations.
// RUN: %S/Inputs/run-twins %s %t | FileCheck %s
// CHECK: order: 3 6 9 12 15 18 21 24 27 30 33 36 39{{$}}
#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void __pagelane_vp_loop(void);

#define INCREMENT(name, Type, stride)                                                              \
  __attribute__((noinline)) void name(Type *a, long lo, long hi) {                                 \
    for (long i = lo; i < hi; i++) {                                                               \
      __pagelane_vp_loop();                                                                        \
      a[i * (stride)]++;                                                                           \
    }                                                                                              \
  }
INCREMENT(increment_bytes, char, 1)
INCREMENT(increment_ints, int, 1)
INCREMENT(increment_thirds, int, 3)

__attribute__((noinline)) void follow(int **pointers, const int *shared, int *out, long count) {
  for (long i = 0; i < count; i++) {
    __pagelane_vp_loop();
    if (pointers[i])
      out[i] = *pointers[i] + *shared;
  }
}

static void check_page_edges(void) {
  long page = sysconf(_SC_PAGESIZE), far = 3L << 30;
  char *start = (char *)mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
  mprotect(start, page, PROT_READ | PROT_WRITE);
  int *ints = (int *)start, *end = (int *)(start + page);
  for (long count = 0; count <= 300; count++) {
    increment_bytes(start + page - count, 0, count);
    increment_ints(end - count, 0, count);
    increment_thirds(end - 3 * count + 2, 0, count);
    increment_ints(ints - far - 3, far + 3, far + 3 + count % 100);
  }
  assert(ints[0] == 297 && ints[98] == 3 && ints[99] == 0);
}

int main(void) {
  check_page_edges();
  int *none[50] = {0};
  follow(none, NULL, NULL, 50);
  printf("order:");
  for (long i = 1; i < 41; i++) {
    __pagelane_vp_loop();
    if (i % 3 == 0)
      printf(" %ld", i);
  }
  puts("");
}
