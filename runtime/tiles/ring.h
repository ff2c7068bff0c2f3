// The buffers of one part, which take turns. While the kernel uses one, the next is loaded and the
// one before is stored. Elements that two boxes in a row share are copied from buffer to buffer,
// and neither stored nor loaded.
#ifndef PAGELANE_RUNTIME_TILES_RING_H
#define PAGELANE_RUNTIME_TILES_RING_H

#include "runtime/tiles/chip_plan.h"
#include "runtime/tiles/move.h"

typedef struct TileBuffer {
  char *memory;
  bool is_loading, is_storing; // until it is waited for
  Elements elements;
  View view;
} TileBuffer;

typedef struct Ring {
  const BandCall *call;
  const Part *part;
  const Transfers *transfers;
  struct Ring *all;
  uint32_t rivals;  // see band_rivals; these index `all`
  uint32_t writers; // those that are written, of them and itself
  int count;
  TileBuffer buffers[MOST_BUFFERS];
  TileBuffer *current, *next; // the same if there is only one
  bool holds;                 // `current` has the latest values of its elements

  // What the coming tile needs.
  Elements wanted;
  bool needs_load;
  bool is_prepared; // `next` is getting all that `current` lacks
} Ring;

// Gives false if there is no memory. The ring must be closed either way.
bool pagelane_ring_open(Ring *ring, const Lodging *lodging);
void pagelane_ring_close(Ring *ring);

// A change of elements takes these steps in order. All rings retire before any turns.
void pagelane_ring_prefetch(Ring *ring);
void pagelane_ring_retire(Ring *ring);
void pagelane_ring_turn(Ring *ring);

// Starts to make main memory current, and lets go of all elements.
void pagelane_ring_drop(Ring *ring);

// Waits for the transfers of one buffer, or of all.
void pagelane_ring_wait(const Ring *ring, TileBuffer *buffer);
void pagelane_ring_drain(Ring *ring);

#endif
