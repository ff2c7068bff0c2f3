// Conses. Each PE allocates from its own chunks of cells, and any PE can reach any cell.
#ifndef PAGELANE_TOOLS_TUPLE_PES_HEAP_H
#define PAGELANE_TOOLS_TUPLE_PES_HEAP_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

typedef enum Field { CAR, CDR, FIELDS } Field;

// Cell 0 is NIL's, so that its fields need no test.
typedef struct Heap {
  uint8_t *tags[FIELDS], *marks;
  int64_t *words[FIELDS];
  long *earlier_chunk;   // of the same PE
  long chunks, capacity; // in chunks
  long most_cells;       // of one PE
  long cells_made;       // since the last collection
} Heap;
extern Heap heap;

// The chunks of a group are interleaved, so that conses that PEs make together share cache lines.
enum { CHUNK_CELLS = 16, GROUP_CHUNKS = 64 };
static inline long cell_in(long chunk, int place) {
  return (chunk & -GROUP_CHUNKS) * CHUNK_CELLS + place * (long)GROUP_CHUNKS +
         (chunk & (GROUP_CHUNKS - 1));
}

void heap_start(long most_cells);
// These act on the active PEs. `list` is a cons on each, or for a read may be NIL.
Value make_conses(Value car, Value cdr);
Value read_field(Value list, Field field);
void write_field(Value list, Field field, Value value);

// marks.dpc
typedef struct Marks {
  uint8_t *front, *objects;
} Marks;
// Marks what so many data lead to, short of what objects hold. Gives false if cells remain to scan.
bool mark_data(const Marks *marks, const uint8_t *tags, const int64_t *words, long count);
// Scans the cells that remain. Gives false if others then do.
bool mark_remaining(const Marks *marks);
void sweep_cells(void);

#pragma GCC visibility pop

#endif
