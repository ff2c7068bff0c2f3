// Boxes of points, boxes of elements, and how constraints and parts relate them.
#ifndef PAGELANE_RUNTIME_TILES_GEOMETRY_H
#define PAGELANE_RUNTIME_TILES_GEOMETRY_H

#include "runtime/model/charge.h"
#include "runtime/tiles/band.h"
#include "runtime/tiles/overheads.h"

#define EACH_BIT(index, bits)                                                                      \
  for (uint32_t rest_##index = (bits), index;                                                      \
       rest_##index && (index = __builtin_ctz(rest_##index), true);                                \
       rest_##index &= rest_##index - 1)

#define EACH_CONSTRAINT(constraint, band, list)                                                    \
  for (const Constraint *constraint = (band)->constraints + (list).first;                          \
       constraint < (band)->constraints + (list).first + (list).count; constraint++)

// The same, without those that have a bit in `settled`.
#define EACH_OPEN_CONSTRAINT(constraint, band, list, settled)                                      \
  EACH_CONSTRAINT (constraint, band, list)                                                         \
    if (!settled_has(settled, constraint - (band)->constraints))

// A bit for each constraint that is known to hold throughout some box.
typedef struct Settled {
  uint32_t bits[(BAND_MAX_CONSTRAINTS + 31) / 32];
} Settled;

static inline bool settled_has(const Settled *settled, uintptr_t index) {
  return settled->bits[index / 32] >> index % 32 & 1;
}

static inline void settled_add(Settled *settled, uintptr_t index) {
  settled->bits[index / 32] |= 1U << index % 32;
}

typedef struct Interval {
  Word first, last;
} Interval;

// A box of a part's elements.
typedef struct Elements {
  Word first[BAND_MAX_RANK], last[BAND_MAX_RANK];
} Elements;

static inline Word word_min(Word a, Word b) { return a < b ? a : b; }
static inline Word word_max(Word a, Word b) { return a > b ? a : b; }

// In these, `step` is above 0.
static inline Word divide_down(Word value, Word step) {
  return step == 1 ? value : value / step - (value % step < 0);
}
static inline Word divide_up(Word value, Word step) { return -divide_down(-value, step); }
static inline Word round_up(Word value, Word step) { return divide_up(value, step) * step; }

static inline Word points_length(const Points *points, int axis) {
  return points->last[axis] - points->first[axis] + 1;
}

static inline Points band_space(const BandCall *call) {
  Points space = {.domains = (1 << call->band->domain_count) - 1};
  for (int axis = 0; axis < call->band->depth; axis++) {
    space.first[axis] = call->values[call->band->axes[axis].first];
    space.last[axis] = call->values[call->band->axes[axis].last];
  }
  return space;
}

static inline Word elements_length(const Elements *elements, int dimension) {
  return elements->last[dimension] - elements->first[dimension] + 1;
}

// The values that factors . x takes in the box from `first` to `last`.
static inline Interval form_range(const int16_t *factors, int count, const Word *first,
                                  const Word *last) {
  Interval range = {0, 0};
  for (int i = 0; i < count; i++)
    if (factors[i]) {
      range.first += factors[i] * (factors[i] > 0 ? first[i] : last[i]);
      range.last += factors[i] * (factors[i] > 0 ? last[i] : first[i]);
    }
  return range;
}

static inline Interval constraint_range(const BandCall *call, const Constraint *constraint,
                                        int count, const Word *first, const Word *last) {
  charge_operations(OVERHEAD_BOUND);
  Interval range = form_range(constraint->factors, count, first, last);
  Word constant = call->values[constraint->constant];
  return (Interval){range.first + constant, range.last + constant};
}

// Shrinks a box to the hull of what satisfies the constraint; false if nothing does.
static inline bool constraint_narrow(const BandCall *call, const Constraint *constraint, int count,
                                     Word *first, Word *last) {
  Interval range = constraint_range(call, constraint, count, first, last);
  if (range.first >= 0 || range.last < 0)
    return range.first >= 0;
  for (int i = 0; i < count; i++) {
    Word factor = constraint->factors[i];
    if (factor > 0)
      first[i] = word_max(first[i], last[i] - divide_down(range.last, factor));
    else if (factor < 0)
      last[i] = word_min(last[i], first[i] + divide_down(range.last, -factor));
  }
  return true;
}

// A bit for each axis with a factor.
static inline uint32_t form_axes(const int16_t *factors, int depth) {
  uint32_t axes = 0;
  for (int axis = 0; axis < depth; axis++)
    axes |= (uint32_t)(factors[axis] != 0) << axis;
  return axes;
}

// A bit for each axis that moves the part.
static inline uint32_t part_axes(const Part *part, int depth) {
  uint32_t axes = 0;
  for (int i = 0; i < part->rank; i++)
    axes |= form_axes(part->subscripts[i].factors, depth);
  return axes;
}

// Finds the elements that `points` may touch; false if there are none.
static inline bool part_elements(const BandCall *call, const Part *part, const Points *points,
                                 Elements *elements) {
  const Word *values = call->values;
  charge_operations((Word)OVERHEAD_SUBSCRIPT * part->rank);
  bool any = part->domains & points->domains;
  for (int i = 0; any && i < part->rank; i++) {
    const Subscript *subscript = &part->subscripts[i];
    Interval range = form_range(subscript->factors, call->band->depth, points->first, points->last);
    elements->first[i] = word_max(range.first + values[subscript->low], values[subscript->first]);
    elements->last[i] = word_min(range.last + values[subscript->high], values[subscript->last]);
    any = elements->first[i] <= elements->last[i];
  }
  return any;
}

// The most elements along `subscript` that a box of points with these lengths touches.
static inline Word subscript_reach(const Subscript *subscript, const Word *values, int depth,
                                   const Word *lengths) {
  Word reach = values[subscript->high] - values[subscript->low];
  for (int axis = 0; axis < depth; axis++)
    reach += __builtin_abs(subscript->factors[axis]) * (lengths[axis] - 1);
  return word_max(word_min(reach, values[subscript->last] - values[subscript->first]), 0) + 1;
}

static inline bool elements_meet(const Elements *a, const Elements *b, int rank) {
  for (int i = 0; i < rank; i++)
    if (a->first[i] > b->last[i] || b->first[i] > a->last[i])
      return false;
  return true;
}

static inline bool elements_contain(const Elements *outer, const Elements *inner, int rank) {
  for (int i = 0; i < rank; i++)
    if (inner->first[i] < outer->first[i] || inner->last[i] > outer->last[i])
      return false;
  return true;
}

static inline bool elements_equal(const Elements *a, const Elements *b, int rank) {
  for (int i = rank; i--;)
    if (a->first[i] != b->first[i] || a->last[i] != b->last[i])
      return false;
  return true;
}

// A bit for each other part that has a dependence with this one. Written parts with a common reader
// count too, so that the reader never has to choose between two copies of an element.
static inline uint32_t band_rivals(const Band *band, int part) {
  uint32_t rivals = band->clashes[part];
  for (int other = 0; other < band->part_count; other++)
    rivals |= (uint32_t)((band->clashes[other] & (band->clashes[part] | 1U << part)) != 0) << other;
  return rivals & ~(1U << part);
}

// Steps `at` through the dimensions of `elements` that have a bit; false after the last.
static inline bool elements_step(const Elements *elements, uint32_t dimensions, Word *at) {
  while (dimensions) {
    int i = 31 - __builtin_clz(dimensions);
    if (at[i]++ < elements->last[i])
      return true;
    at[i] = elements->first[i];
    dimensions ^= 1U << i;
  }
  return false;
}

#endif
