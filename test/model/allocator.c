// Buffers are packed, freed in any order and used again. One that does not fit gives NULL, and one
// warning for its line.
// RUN: pagelane-cc -O0 --machine=scima %s -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=warning

#include <assert.h>
#include <scm.h>
#include <stdint.h>

void *__pagelane_onchip_alloc(size_t bytes);
void __pagelane_onchip_free(void *onchip);

int main(void) {
  char *buffers[6];
  for (int i = 0; i < 6; i++) {
    buffers[i] = __pagelane_onchip_alloc(i < 5 ? 9800 : 152);
    assert(buffers[i] == buffers[0] + 9800 * i);
  }
  for (int i = 0; i < 3; i++) {
    // CHECK: allocator.c:[[@LINE+1]]: warning: 8 bytes do not fit on chip
    void *extra = __pagelane_onchip_alloc(8);
    assert(!extra);
  }
  __pagelane_onchip_free(buffers[2]);
  __pagelane_onchip_free(NULL);
  __pagelane_onchip_free(buffers[1]);
  char *joined = __pagelane_onchip_alloc(2 * 9800 - 8);
  assert(joined == buffers[1]);
  __pagelane_onchip_free(joined);
  // 9800 + 3000 would cross into the fourth page.
  char *in_one_page = scm_alloc(3000);
  assert(in_one_page == buffers[0] + 3 * 4096 && (uintptr_t)in_one_page % 4096 == 0);
  // CHECK: 49152 on chip at most
}
