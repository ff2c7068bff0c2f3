#include "support/vec.h"

#include <string.h>

bool vec_has(const void *pointers, int count, const void *pointer) {
  for (int i = 0; i < count; i++)
    if (!memcmp((const char *)pointers + (size_t)i * sizeof pointer, (const void *)&pointer,
                sizeof pointer))
      return true;
  return false;
}

void *vec_grow(Arena *arena, const void *items, int *capacity, size_t item_bytes) {
  size_t used_bytes = (size_t)*capacity * item_bytes;
  *capacity = *capacity ? 2 * *capacity : 4;
  void *grown = arena_alloc(arena, (size_t)*capacity * item_bytes);
  return used_bytes ? memcpy(grown, items, used_bytes) : grown;
}
