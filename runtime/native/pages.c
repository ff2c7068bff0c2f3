// Buffers come from the heap, so threads and recursion need no care, and a transfer is complete
// when its call returns.
#include "runtime/native/pages.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

// Aligns by hand, because aligned_alloc bypasses malloc's per-thread cache, and does not reuse the
// block that was just freed. What malloc returned is kept just below the buffer.
void *__pagelane_native_alloc(size_t bytes) {
  char *block = bytes <= PTRDIFF_MAX ? malloc(bytes + ALIGNMENT) : NULL;
  if (!block)
    return NULL;
  void **buffer = (void **)(block + ALIGNMENT - (uintptr_t)block % ALIGNMENT);
  buffer[-1] = block;
  return buffer;
}

void pagelane_out_of_memory(const char *what) {
  (void)fprintf(stderr, "pagelane: error: there is not enough memory for %s\n", what);
  exit(EXIT_FAILURE);
}

void *__pagelane_native_scm_alloc(size_t bytes) {
  void *buffer = __pagelane_native_alloc(bytes);
  if (!buffer)
    pagelane_out_of_memory("scm_alloc");
  return buffer;
}

void __pagelane_native_free(void *onchip) {
  if (onchip)
    free(((void **)onchip)[-1]);
}

size_t __pagelane_native_room(void) { return SIZE_MAX; }

size_t __pagelane_native_holds(const void *address) {
  (void)address;
  return 0;
}

static inline __attribute__((always_inline)) void
copy_each(char *to, size_t to_gap, const char *from, size_t from_gap, size_t size, size_t block) {
  for (; size > block; size -= block) {
    memcpy(to, from, block);
    to += (ptrdiff_t)(block + to_gap);
    from += (ptrdiff_t)(block + from_gap);
  }
  memcpy(to, from, size);
}

// Blocks of one element get loops of their own, in which memcpy is a single move.
static void copy_blocks(char *to, size_t to_gap, const char *from, size_t from_gap, size_t size,
                        size_t block) {
  if (!size)
    return;
  if (!block || !(to_gap | from_gap))
    memcpy(to, from, size);
  else if (block == 4)
    copy_each(to, to_gap, from, from_gap, size, 4);
  else if (block == 8)
    copy_each(to, to_gap, from, from_gap, size, 8);
  else if (block == 16)
    copy_each(to, to_gap, from, from_gap, size, 16);
  else
    copy_each(to, to_gap, from, from_gap, size, block);
}

void __pagelane_native_load(void *onchip, const void *memory, size_t size, size_t block,
                            size_t stride) {
  copy_blocks(onchip, 0, memory, stride, size, block);
}

void __pagelane_native_store(void *memory, const void *onchip, size_t size, size_t block,
                             size_t stride) {
  copy_blocks(memory, stride, onchip, 0, size, block);
}
