// The operations that the runtime's own steps take. The planner reckons with them, and the model is
// charged them. docs/model.md says how they are measured.
#ifndef PAGELANE_RUNTIME_TILES_OVERHEADS_H
#define PAGELANE_RUNTIME_TILES_OVERHEADS_H

enum {
  OVERHEAD_SPAN = 30,     // checking one array, table or row
  OVERHEAD_RUN = 400,     // starting and ending a run of a band
  OVERHEAD_PART = 400,    // the same for each of its parts
  OVERHEAD_ESTIMATE = 60, // pricing a plan, for each axis and each subscript
  OVERHEAD_TILE = 200,    // finding a tile and calling its kernel
  OVERHEAD_BOUND = 50,    // applying one constraint to a box
  OVERHEAD_BOX = 200,     // judging one box of a tile
  OVERHEAD_CHANGE = 250,  // giving a part other elements
  OVERHEAD_ALIAS = 150,   // finding where a part with rivals has its elements
  OVERHEAD_ROW = 50,      // finding the addresses of an element
  OVERHEAD_REGION = 100,  // preparing to move a box of elements
  OVERHEAD_TRANSFER = 15, // starting a transfer, or copying a row
};

#endif
