// The operations that the runtime's own steps take. The planner reckons with them, and the model is
// charged them. docs/model.md says how they are measured.
#ifndef PAGELANE_RUNTIME_TILES_OVERHEADS_H
#define PAGELANE_RUNTIME_TILES_OVERHEADS_H

enum {
  OVERHEAD_SPAN = 60,            // checking one array, table or row
  OVERHEAD_RUN = 800,            // starting and ending a run of a band
  OVERHEAD_PART = 600,           // the same for each of its parts
  OVERHEAD_DRAFT = 400,          // pricing a plan
  OVERHEAD_DRAFT_PART = 270,     // the same for each part
  OVERHEAD_DRAFT_DIMENSION = 50, // and for each axis and each subscript
  OVERHEAD_TILE = 200,           // finding a tile and calling its kernel
  OVERHEAD_DOMAIN = 40,          // looking at one domain
  OVERHEAD_BOUND = 70,           // applying one constraint to a box
  OVERHEAD_BOX = 200,            // judging one box of a tile
  OVERHEAD_CHANGE = 280,         // giving a part other elements
  OVERHEAD_SUBSCRIPT = 80,       // finding the elements that a box needs, in one dimension
  OVERHEAD_REGION = 140,         // preparing to move a box of elements
  OVERHEAD_ROW = 90,             // finding the addresses of an element
  OVERHEAD_TRANSFER = 20,        // starting a transfer, or copying a row
};

#endif
