// A first-fit allocator for on-chip memory, which the model and ports share. It deals in offsets,
// and keeps nothing in the memory itself.
#ifndef PAGELANE_RUNTIME_NATIVE_SPACE_H
#define PAGELANE_RUNTIME_NATIVE_SPACE_H

#include <stddef.h>

enum { SPACE_LEAST_ALIGNMENT = 8 };

typedef struct Plot {
  size_t start, end;
} Plot;

typedef struct Space {
  size_t bytes, page;
  Plot *plots; // those that are taken, in order
  size_t count, capacity;
} Space;

typedef enum Placing {
  PLACING_TIGHT,
  PLACING_PAGED,  // in the fewest pages, as <scm.h> promises
  PLACING_WINDOW, // whole pages start a page if they can, and anything else is tight
} Placing;

// These give an index in `plots`, or -1.
ptrdiff_t pagelane_space_take(Space *space, size_t bytes, Placing placing);
ptrdiff_t pagelane_space_find(const Space *space, size_t offset);

void pagelane_space_release(Space *space, size_t index);

// See Transfers.
size_t pagelane_space_room(const Space *space);

#endif
