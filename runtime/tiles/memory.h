// Where a part's elements lie, in its array and in a view.
#ifndef PAGELANE_RUNTIME_TILES_MEMORY_H
#define PAGELANE_RUNTIME_TILES_MEMORY_H

#include "runtime/tiles/geometry.h"

enum { CACHE_LINE = 64 };

static inline Word part_pitch(const Word *values, const Part *part, int dimension) {
  return values[part->subscripts[dimension].pitch];
}

static inline uintptr_t table_entry(uintptr_t address) {
  charge_read((const void *)address, sizeof address);
  return *(const uintptr_t *)address;
}

// Where the first `count` subscripts lead, without following a pointer from there.
static inline uintptr_t part_place(const Word *values, const Part *part, const Word *at,
                                   int count) {
  uintptr_t address = values[part->base];
  for (int i = 0; i < count; i++)
    address = (i && i <= part->tables ? table_entry(address) : address) +
              (uintptr_t)at[i] * part_pitch(values, part, i);
  return address;
}

static inline char *part_address(const Word *values, const Part *part, const Word *at) {
  uintptr_t place = part_place(values, part, at, part->rank);
  return (char *)(part->tables == part->rank ? table_entry(place) : place);
}

// Which of `count` elements, `pitch` apart from `address` on, are known to exist.
static inline Interval part_existing(const Word *values, const Part *part, const char *address,
                                     Word count, Word pitch) {
  Interval existing = {0, count - 1};
  if (part->lowest < 0)
    return existing;
  Word below = (Word)(values[part->lowest] - (uintptr_t)address);
  Word above = (Word)(values[part->highest] - (uintptr_t)address);
  if (below > 0)
    existing.first = divide_up(below, pitch);
  if (above < existing.last * pitch)
    existing.last = divide_down(above, pitch);
  return existing;
}

static inline bool part_is_own_view(const Word *values, const Part *part) {
  return !part->is_scratch && !part->tables &&
         part_pitch(values, part, part->unit) == part->element_bytes;
}

static inline void view_show_array(View *view, const Word *values, const Part *part) {
  view->origin = (char *)values[part->base];
  for (int i = 0; i < part->rank; i++)
    view->pitches[i] = part_pitch(values, part, i);
}

static inline char *view_address(const View *view, int rank, const Word *at) {
  uintptr_t address = (uintptr_t)view->origin;
  for (int i = 0; i < rank; i++)
    address += (uintptr_t)at[i] * view->pitches[i];
  return (char *)address;
}

// Puts the element `at` at `address`, keeping the pitches.
static inline void view_place(View *view, int rank, const Word *at, const char *address) {
  view->origin = 0;
  view->origin = (char *)((uintptr_t)address - (uintptr_t)view_address(view, rank, at));
}

// The dimensions of a buffer, from the fastest: `unit`, and then the others as in the array.
static inline int part_dimension(const Part *part, int position) {
  int dimension = part->rank - position;
  return !position ? part->unit : dimension - (dimension <= part->unit);
}

#endif
