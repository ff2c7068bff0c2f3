// The run-time check that the arrays of a nest are what its analysis took them for.
#ifndef PAGELANE_RUNTIME_TILES_EXTENTS_H
#define PAGELANE_RUNTIME_TILES_EXTENTS_H

#include "runtime/tiles/band.h"

// A box around all that a nest touches of one array, addressed as a Part is. Every field is a word.
typedef struct Extent {
  char *base;
  Word element_bytes, rank, tables;
  Word is_written;
  Word must_nest; // each pitch must span the whole of the dimensions after it
  struct {
    Word first, last, pitch;
  } dimensions[BAND_MAX_RANK];
} Extent;

// Whether all pitches are above 0, each array that must nest does so, the rows of a written array
// are apart, and no written array meets another array or any table.
bool __pagelane_extents_are_apart(const Extent *extents, Word count);

#endif
