// A growable array on the heap. Starts as {0}.
#ifndef PAGELANE_RUNTIME_DPC_NODES_LIST_H
#define PAGELANE_RUNTIME_DPC_NODES_LIST_H

#include "pagelane/dpc_runtime.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define LIST(Type)                                                                                 \
  struct {                                                                                         \
    Type *items;                                                                                   \
    long count, room;                                                                              \
  }

static inline void *list_grown(void *items, long *room, long wanted, size_t item_bytes) {
  if (wanted <= *room)
    return items;
  *room = MAX(wanted, 2 * *room);
  void *grown = realloc(items, *room * item_bytes);
  if (!grown)
    __dpc_out_of_memory();
  return grown;
}

// Lengthens the list, and gives the first new item. `list` is evaluated more than once.
#define LIST_EXTEND(list, more)                                                                    \
  ((list)->items = (__typeof__((list)->items))list_grown(                                          \
       (void *)(list)->items, &(list)->room, (list)->count + (more), sizeof *(list)->items),       \
   (list)->count += (more), (list)->items + (list)->count - (more))
#define LIST_ADD(list, ...) (*LIST_EXTEND(list, 1) = __VA_ARGS__)
#define LIST_EACH(item, list)                                                                      \
  for (__typeof__(*(list)->items) *item = (list)->items;                                           \
       item && item < (list)->items + (list)->count; item++)
#define LIST_SORT(list, compare)                                                                   \
  ((list)->count > 1 ? qsort((list)->items, (list)->count, sizeof *(list)->items, compare)         \
                     : (void)0)

static inline int compare_longs(long first, long second) {
  return (first > second) - (first < second);
}

#endif
