// Stream buffers for a loop that pagelane-stage has cut into chunks of iterations.
//
// Iterations are numbered by a position, which counts in ones. While the loop works on one chunk,
// the next is on its way in and the last on its way out. Every field is one word, so that the pass
// knows the layout for any target.
#ifndef PAGELANE_RUNTIME_STREAMS_STREAMS_H
#define PAGELANE_RUNTIME_STREAMS_STREAMS_H

#include "runtime/native/transfers.h"

#include <stdint.h>

// The loop itself, and an inner loop each of whose runs starts where the last one ended.
enum { CURSOR_LOOP, CURSOR_ROWS, CURSORS };
enum { STREAM_MAX_BUFFERS = 3 };

typedef struct Cursor {
  uintptr_t first, count;           // the program certainly passes all these positions
  uintptr_t shown_first, shown_end; // those for which the streams' origins hold
  uintptr_t chunk, reached;         // the positions in a chunk, and the chunks begun or skipped
} Cursor;

// At each position the loop uses `width` bytes, all of which it writes if it writes any.
typedef struct Stream {
  uintptr_t memory; // their address at the first position
  intptr_t step;    // 0 for an array that stays on chip throughout
  intptr_t width;
  intptr_t chip_step; // `step`, or else `width` with the sign of `step`
  intptr_t cursor, reads, writes;
  uintptr_t origin; // the bytes of a position that is shown are at origin + position * chip_step
  char *buffers[STREAM_MAX_BUFFERS];
} Stream;

typedef struct Streams {
  const Transfers *transfers;
  intptr_t room, page, line, count;
  Cursor cursors[CURSORS];
  Stream streams[];
} Streams;

// Gives 0, and holds nothing, if the chip has too little room or one of the arrays is on it.
intptr_t __pagelane_streams_open(Streams *all);
// Has the cursor `index` show `position` and some after it. Rows that go backwards or stray, and
// that end at `end`, are shown in main memory; their streams are only read, and keep their step on
// chip.
void __pagelane_streams_seek(Streams *all, intptr_t index, uintptr_t position, uintptr_t end);
// Writes back what the loop did before `position`, and frees the buffers.
void __pagelane_streams_close(Streams *all, uintptr_t position);

#endif
