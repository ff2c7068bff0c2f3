// The bookkeeping behind scm directives, as pagelane-stage calls it.
//
// A window is a cache, keyed by address, of one part of main memory. Keying by address is what
// makes aliases, overlapping windows and changing pointers harmless. One rule keeps all copies in
// step: while a buffer is dirty, no other buffer holds any byte of its part.
//
// All state lives in the frame of the function that has the directives. Every field is one word, so
// that the pass knows the layout for any target.
#ifndef PAGELANE_RUNTIME_WINDOW_WINDOW_H
#define PAGELANE_RUNTIME_WINDOW_WINDOW_H

#include "runtime/native/transfers.h"
#include "runtime/window/box.h"

#include <stddef.h>

// The operands of `begin`; see passes/stage/markers.h.
typedef struct Shape {
  intptr_t element, buffers, array_bytes;
  struct Dimension {
    intptr_t size, gap, pitch, extent;
  } dimensions[BOX_MAX_RANK];
} Shape;

// One dimension of the operands of `load` and `prefetch`.
typedef struct Range {
  intptr_t index, size;
} Range;

typedef enum Contents {
  CONTENTS_NONE,
  CONTENTS_LAPSED, // given up for a call, and safe to load again
  CONTENTS_CLEAN,
  CONTENTS_DIRTY,
} Contents;

typedef struct Buffer {
  char *onchip;
  intptr_t contents;
  intptr_t in_flight, was_used;
  Box part;
} Buffer;

typedef struct Window {
  const char *name, *where; // for warnings; `where` is the user's "file:line"
  Shape shape;
  intptr_t rank, bytes, was_loaded;
  intptr_t steps[BOX_MAX_RANK]; // bytes between neighbours in the window
  struct Window *next;
  Buffer *current, *other; // references use only the current one
  Buffer buffers[2];
} Window;

// The open windows of one call of a function.
typedef struct Frame {
  const Transfers *transfers;
  Window *open;
} Frame;

enum { REFERENCE_MAX_DEPTH = 4 };

enum {
  REFERENCE_WRITES = 1,
  REFERENCE_SURELY_WRITES = 2, // otherwise __pagelane_window_wrote or _miss tells
  REFERENCE_ROAMS = 4,         // its addresses are unknown, and its size is at most its alignment
  REFERENCE_KEEPS_STEP = 8,    // the code has the innermost step built in
};

// What one load or store touches, once or throughout a nest. Resolving rewrites `address` and the
// steps of `loops`.
typedef struct Reference {
  uintptr_t address;
  intptr_t size, alignment, flags, depth;
  Axis loops[REFERENCE_MAX_DEPTH]; // innermost first
  // After a miss: the `span_bytes` from `span_start` on are at `address`.
  uintptr_t span_start, span_bytes;
  Buffer *home;
  Box box;
} Reference;

// What code that knows nothing of windows may do to an array.
typedef enum Intrusion { INTRUSION_READ, INTRUSION_WRITE, INTRUSION_FREE } Intrusion;

// Closes the window if it is open, takes the Shape, and gives the bytes of one buffer: 0 if the
// shape is impossible or needs more than `limit`.
size_t __pagelane_window_shape(Frame *frame, Window *window, const Shape *shape, intptr_t rank,
                               size_t limit);
// Takes the buffers. Without the first, the window stays closed; a closed one ignores all calls.
void __pagelane_window_begin(Frame *frame, Window *window, char *first, char *second);
void __pagelane_window_load(Frame *frame, Window *window, char *array, const Range *ranges);
void __pagelane_window_prefetch(Frame *frame, Window *window, char *array, const Range *ranges);
void __pagelane_window_store(Frame *frame, Window *window);
void __pagelane_window_end(Frame *frame, Window *window);
void __pagelane_window_yield(Frame *frame, Window *window, intptr_t intrusion);

// Sends each reference wholly to a buffer or wholly to main memory, such that all see each other's
// writes. That holds until the next call of any function above.
void __pagelane_window_resolve(Frame *frame, Reference *references, intptr_t count);
// The same, unless a reference lies partly in a loaded part: that gives false, and resolves
// nothing.
intptr_t __pagelane_window_try_resolve(Frame *frame, Reference *references, intptr_t count,
                                       const char *where);
// Finds the span around `address` for a resolved reference that roams.
void __pagelane_window_miss(Frame *frame, Reference *reference, uintptr_t address);
void __pagelane_window_wrote(Reference *reference, intptr_t did_write);

#endif
