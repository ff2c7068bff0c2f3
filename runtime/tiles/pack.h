// Copies by the processor between an array and a buffer.
#ifndef PAGELANE_RUNTIME_TILES_PACK_H
#define PAGELANE_RUNTIME_TILES_PACK_H

#include "runtime/tiles/geometry.h"

// Copies those of `elements` that exist to where `view` shows them.
void pagelane_pack(const Word *values, const Part *part, const Elements *elements,
                   const View *view);

#endif
