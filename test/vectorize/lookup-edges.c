// Look-ups and strided loads stay inside what active lanes read, even where a table starts before
// mapped memory or is not there at all.
// RUN: %S/Inputs/run-twins %s %t
// RUN: pagelane-cc -O2 -march=x86-64-v3 --stage=off -S -emit-llvm %s -o - | FileCheck %s
#include <assert.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

void __pagelane_vp_loop(void);

enum { COUNT = 200, WILD = -2000000000 };

// CHECK-LABEL: @look_up(
// CHECK: load volatile <8 x i32>
__attribute__((noinline)) void look_up(const int *table, const int *at, int *out, long count) {
  for (long i = 0; i < count; i++) {
    __pagelane_vp_loop();
    if (at[i] != WILD)
      out[i] = table[at[i]] + 2 * table[at[i] + 1];
  }
}

// CHECK-LABEL: @thirds(
// CHECK: load <48 x i8>
__attribute__((noinline)) void thirds(const char *bytes, char *out, long count) {
  for (long i = 0; i < count; i++) {
    __pagelane_vp_loop();
    out[i] = bytes[3 * i];
  }
}

static void check_look_ups(int *mapped, int length, int period) {
  int at[COUNT], out[COUNT] = {0};
  for (int i = 0; i < COUNT; i++)
    at[i] = i % period == period - 1 ? length + (i & 1 ? length - 2 : 0) : WILD;
  look_up(period > COUNT ? NULL : mapped - length, at, out, COUNT);
  for (int i = 0; i < COUNT; i++)
    assert(out[i] == (at[i] == WILD ? 0 : 3 * (at[i] - length) + 2));
}

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *start = (char *)mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
  mprotect(start, page, PROT_READ | PROT_WRITE);
  int *ints = (int *)start, length = (int)(page / sizeof(int));
  for (int i = 0; i < length; i++)
    ints[i] = i;
  for (int period = 1; period <= COUNT + 1; period++)
    check_look_ups(ints, length, period);
  for (long count = 1; count <= COUNT; count++) {
    char out[COUNT], *first = start + page - 3 * count + 2;
    thirds(first, out, count);
    for (long i = 0; i < count; i++)
      assert(out[i] == first[3 * i]);
  }
}
