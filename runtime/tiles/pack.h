// Copies by the processor between an array and a buffer.
#ifndef PAGELANE_RUNTIME_TILES_PACK_H
#define PAGELANE_RUNTIME_TILES_PACK_H

#include "runtime/tiles/geometry.h"

typedef enum Direction { TO_BUFFER, TO_ARRAY } Direction;

// Copies those of `elements` that exist to where `view` shows them, or those that are owned back.
void pagelane_pack(const BandCall *call, const Part *part, const Elements *elements,
                   const View *view, Direction direction);

#endif
