// How the runtime reaches the page intrinsics, which each module has lowered for its own machine.
#ifndef PAGELANE_RUNTIME_NATIVE_TRANSFERS_H
#define PAGELANE_RUNTIME_NATIVE_TRANSFERS_H

#include <stddef.h>

typedef struct Transfers {
  void (*load)(void *onchip, const void *memory, size_t size, size_t block, size_t stride);
  void (*store)(void *memory, const void *onchip, size_t size, size_t block, size_t stride);
  void (*wait)(const void *onchip);
  void (*free)(void *onchip);
  // Gives NULL, and no warning, if the buffer does not fit.
  void *(*try_alloc)(size_t bytes);
  // Buffers fit if they are multiples of ONCHIP_GRAIN and add up to no more than this.
  size_t (*room)(void);
  // Whether a user's array is on chip already; 0 or 1.
  size_t (*holds)(const void *address);
} Transfers;

enum { ONCHIP_GRAIN = 64 };

#endif
