// What was busy when. The run is cut into a fixed number of slices, which grow with it, and each
// counts the cycles of every track exactly.
#ifndef PAGELANE_RUNTIME_MODEL_TIMELINE_H
#define PAGELANE_RUNTIME_MODEL_TIMELINE_H

#include <stdint.h>

enum { TIMELINE_SLICES = 512 };

typedef enum Track {
  TRACK_STALL,   // the processor waits for memory, the vector unit or messages
  TRACK_UNIT,    // the vector unit works
  TRACK_LOAD,    // the bus carries a page load,
  TRACK_STORE,   // a page store,
  TRACK_LINE,    // or a line of the cache
  TRACK_MESSAGE, // the processor waits for a message, or copies one
  TRACKS
} Track;

typedef struct Slice {
  int64_t cycles[TRACKS];
  const struct NestRecord *nest; // that runs at its start
} Slice;

typedef struct Timeline {
  // What starts before `open_until` and is short enough may be added to `open` directly.
  Slice *open;
  int64_t open_until;
  int64_t named_until; // the first cycle of the first slice whose nest is not yet known
  int shift;           // a slice has 1 << shift cycles
  int64_t ends[TRACKS];
  Slice slices[TIMELINE_SLICES];
} Timeline;

extern Timeline pagelane_timeline;

// The track is busy from `start` to before `end`. Its intervals come in the order of their starts,
// and where they overlap they count once.
void pagelane_timeline_add(Track track, int64_t start, int64_t end);

// Opens the slice of `now`, for intervals of up to `longest` cycles.
void pagelane_timeline_open(int64_t now, int64_t longest);

// `nest`, which may be NULL, has run from the last such call until `now`.
void pagelane_timeline_name(const struct NestRecord *nest, int64_t now);

#endif
