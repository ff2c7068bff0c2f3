// What a way of running a band would cost on a machine with on-chip memory.
#ifndef PAGELANE_RUNTIME_TILES_ESTIMATE_H
#define PAGELANE_RUNTIME_TILES_ESTIMATE_H

#include "runtime/tiles/chip_plan.h"

// What stays the same while drafts are compared.
typedef struct Problem {
  const Band *band;
  const Word *values;
  const Figures *figures;
  Word lengths[BAND_MAX_DEPTH];
  // A skewed axis has `cores` points for one value of each earlier axis, and `slants` more for each
  // further value.
  Word cores[BAND_MAX_DEPTH];
  uint32_t skewed;
  float slants[BAND_MAX_DEPTH][BAND_MAX_DEPTH];
  double points, miss_cycles, tile_overhead;
  uint8_t moving[BAND_MAX_PARTS], moving_subscript[BAND_MAX_PARTS][BAND_MAX_RANK];
  uint32_t sparse; // parts, such as a diagonal, that use little of their boxes
  Home homes[BAND_MAX_PARTS];
  double room[HOME_SPILL + 1];
  uint32_t bound;       // the parts that cannot leave the chip
  bool is_lean;         // there is no room for a second buffer of anything
  Word estimate_effort; // operations
  Word effort;          // so far
} Problem;

typedef struct Draft {
  Word sizes[BAND_MAX_DEPTH];
  uint8_t order[BAND_MAX_DEPTH]; // of all axes, cut or not
  // A part that changes with every tile is streamed through several buffers. Others are only if
  // they have a bit here.
  uint32_t streamed;

  // The estimate.
  double bytes[HOME_SPILL + 1];
  double cycles, bus_bytes, stored_bytes; // the last are among the second
  uint32_t lasting;                       // the parts on chip that change, but not with every tile
} Draft;

// Sets all but `homes`, `room`, `bound` and `is_lean`.
void pagelane_problem_start(Problem *problem, const Band *band, const Word *values,
                            const Figures *figures);

// Completes `draft`, and gives the plan that it stands for.
void pagelane_estimate(Problem *problem, Draft *draft, ChipPlan *plan);

#endif
