// Boxes: sets of bytes made of equal runs at regular distances, such as a tile of a matrix.
#ifndef PAGELANE_RUNTIME_WINDOW_BOX_H
#define PAGELANE_RUNTIME_WINDOW_BOX_H

#include <stdbool.h>
#include <stdint.h>

enum { BOX_MAX_RANK = 7 };

typedef struct Axis {
  intptr_t last; // the highest index
  intptr_t step; // bytes from one index to the next
} Axis;

typedef struct Box {
  uintptr_t start, end; // the hull; they are equal if the box is empty
  intptr_t run;
  intptr_t rank;
  Axis axes[BOX_MAX_RANK]; // fastest first, with positive steps
} Box;

// A byte of a box: its index on each axis, and after those its offset in the run.
typedef struct Place {
  intptr_t index[BOX_MAX_RANK + 1];
  intptr_t packed; // its offset once the gaps are squeezed out
} Place;

static inline void box_start(Box *box, uintptr_t start, intptr_t run) {
  box->start = start;
  box->end = start + run;
  box->run = run;
  box->rank = 0;
}

// Repeats the box along a slower axis. One that outgrows the address space covers all of it.
static inline void box_repeat(Box *box, Axis axis) {
  intptr_t reach;
  if (!axis.last || !axis.step)
    return;
  if (axis.last < 0 || __builtin_mul_overflow(axis.last, axis.step, &reach) ||
      (reach < 0 ? __builtin_add_overflow(box->start, reach, &box->start)
                 : __builtin_add_overflow(box->end, reach, &box->end)) ||
      box->end - box->start > INTPTR_MAX / 2) {
    *box = (Box){.end = UINTPTR_MAX, .run = INTPTR_MAX};
    return;
  }
  axis.step = axis.step < 0 ? -axis.step : axis.step;
  if (!box->rank && axis.step <= box->run)
    box->run = (intptr_t)(box->end - box->start);
  else
    box->axes[box->rank++] = axis;
}

static inline bool box_is_boundless(const Box *box) { return box->end == UINTPTR_MAX; }

static inline intptr_t box_bytes(const Box *box) {
  intptr_t bytes = box->run;
  for (int i = 0; i < box->rank; i++)
    bytes *= box->axes[i].last + 1;
  return bytes;
}

static inline bool box_equals(const Box *a, const Box *b) {
  bool equal = a->start == b->start && a->run == b->run && a->rank == b->rank;
  for (int i = 0; equal && i < a->rank; i++)
    equal = a->axes[i].last == b->axes[i].last && a->axes[i].step == b->axes[i].step;
  return equal;
}

// Whether every run starts and ends on a multiple of `alignment`, a power of two.
static inline bool box_is_aligned(const Box *box, intptr_t alignment) {
  uintptr_t bits = box->start | box->run;
  for (int i = 0; i < box->rank; i++)
    bits |= box->axes[i].step;
  return !(bits & (alignment - 1));
}

// Whether the byte at `address` belongs to a box whose axes nest; if so, where.
static inline bool box_locate(const Box *box, uintptr_t address, Place *place) {
  if (address < box->start || address >= box->end)
    return false;
  intptr_t offset = (intptr_t)(address - box->start), runs = 0;
  for (intptr_t i = box->rank; i--;) {
    place->index[i] = offset / box->axes[i].step;
    offset %= box->axes[i].step;
    if (place->index[i] > box->axes[i].last)
      return false;
    runs = runs * (box->axes[i].last + 1) + place->index[i];
  }
  place->index[box->rank] = offset;
  place->packed = runs * box->run + offset;
  return offset < box->run;
}

// The width of the box when addresses are taken modulo `period`.
static inline uintptr_t box_width_modulo(const Box *box, intptr_t period) {
  uintptr_t width = box->end - box->start;
  for (int i = 0; i < box->rank; i++)
    if (box->axes[i].step % period == 0)
      width -= box->axes[i].last * box->axes[i].step;
  return width;
}

// Whether `b` lies in the gaps of one of the axes of `a`, as tiles side by side do.
static inline bool box_lies_between(const Box *a, const Box *b) {
  for (int i = 0; i < a->rank; i++) {
    uintptr_t period = a->axes[i].step;
    uintptr_t distance = (b->start % period + period - a->start % period) % period;
    if (box_width_modulo(a, period) <= distance && box_width_modulo(b, period) <= period - distance)
      return true;
  }
  return false;
}

// Errs towards true.
static inline bool box_overlaps(const Box *a, const Box *b) {
  return a->start < b->end && b->start < a->end && !box_lies_between(a, b) &&
         !box_lies_between(b, a);
}

#endif
