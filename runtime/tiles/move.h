// Moves boxes of elements between an array and its buffers, whose last dimension is contiguous.
#ifndef PAGELANE_RUNTIME_TILES_MOVE_H
#define PAGELANE_RUNTIME_TILES_MOVE_H

#include "runtime/native/transfers.h"
#include "runtime/tiles/geometry.h"

typedef struct Move {
  const BandCall *call;
  const Part *part;
  const Transfers *transfers;
  const View *view;
  bool is_store;
} Move;

// Starts to transfer those of `elements` that lie outside `except`, which may be NULL. It loads
// only elements that exist, and stores only those that are owned.
void pagelane_move(const Move *move, const Elements *elements, const Elements *except);

// Copies the elements that two buffers share.
void pagelane_carry_over(const Part *part, const View *to, const Elements *to_elements,
                         const View *from, const Elements *from_elements);

#endif
