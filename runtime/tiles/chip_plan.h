// Chooses tiles and buffers for a machine with on-chip memory. It touches nothing but its
// arguments, so the compiler can ask it too. Of `values` it reads no address.
#ifndef PAGELANE_RUNTIME_TILES_CHIP_PLAN_H
#define PAGELANE_RUNTIME_TILES_CHIP_PLAN_H

#include "config/figures.h"
#include "runtime/tiles/grid.h"

// One buffer is in use, one is being loaded and one is being stored.
enum { MOST_BUFFERS = 3 };

typedef enum Home {
  HOME_ARRAY, // kernels use the array itself, through the cache
  HOME_CHIP,
  HOME_SPILL, // a buffer in ordinary memory, since the array cannot serve as a view
} Home;

typedef struct Lodging {
  Home home;
  int buffers, level;  // see grid_part_level
  uint32_t revisiting; // the axes whose loops come back to elements that it had before
  Word bytes;          // of one buffer
} Lodging;

typedef struct ChipPlan {
  Grid grid;
  Lodging lodgings[BAND_MAX_PARTS];
  Word operations; // that planning took
} ChipPlan;

typedef struct ChipState {
  Word room;         // the bytes that the plan may use
  uint32_t resident; // a bit for each part whose array is on chip already
  bool lacks_heap;   // so nothing can be spilled
} ChipState;

// Whether there is a plan without a heap: the smallest tile must have room for the parts whose
// arrays cannot serve as their views.
bool pagelane_chip_suffices(const Band *band, const Word *values, const Figures *figures,
                            Word room);

// Without a heap, the chip must suffice.
void pagelane_plan_for_chip(ChipPlan *plan, const Band *band, const Word *values,
                            const Figures *figures, ChipState chip);

#endif
