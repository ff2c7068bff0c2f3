// A growable array of any type, in an arena. Starts as {0}.
#ifndef PAGELANE_SUPPORT_VEC_H
#define PAGELANE_SUPPORT_VEC_H

#include "support/arena.h"

#include <stdbool.h>

#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items;                                                                                   \
    int count, capacity;                                                                           \
  }

// `vec` is a pointer, and is evaluated more than once. The item may itself push to `vec`.
#define VEC_PUSH(arena, vec, ...)                                                                  \
  do {                                                                                             \
    __typeof__(*(vec)->items) pushed_item = __VA_ARGS__;                                           \
    if ((vec)->count == (vec)->capacity)                                                           \
      (vec)->items = (__typeof__((vec)->items))vec_grow(arena, (vec)->items, &(vec)->capacity,     \
                                                        sizeof pushed_item);                       \
    (vec)->items[(vec)->count++] = pushed_item;                                                    \
  } while (0)

#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

// `item` points at each element in turn. The body must not push to `vec`.
#define VEC_EACH(item, vec)                                                                        \
  for (__typeof__(*(vec)->items) *item = (vec)->items; item && item < (vec)->items + (vec)->count; \
       item++)

// For a vector of pointers; the condition checks the item's type. VEC_ADD pushes one that is not
// there yet.
#define VEC_HAS(vec, item)                                                                         \
  vec_has((const void *)(vec)->items, (vec)->count, true ? (item) : *(vec)->items)
#define VEC_ADD(arena, vec, item)                                                                  \
  do {                                                                                             \
    __typeof__(*(vec)->items) added_item = item;                                                   \
    if (!VEC_HAS(vec, added_item))                                                                 \
      VEC_PUSH(arena, vec, added_item);                                                            \
  } while (0)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

bool vec_has(const void *pointers, int count, const void *pointer);
void *vec_grow(Arena *arena, const void *items, int *capacity, size_t item_bytes);

#endif
