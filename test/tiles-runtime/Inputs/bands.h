// Random bands of a few families. Part 0 is the written one. Bounds are found by trying each point.
#include "runtime/tiles/band.h"

#include <string.h>

typedef enum Family { ANY_SUM, TRIANGLE, ELIMINATION, STENCIL, FAMILIES } Family;

static Family family;
static Band band;
static Word values[512];
static Slot slot_count;
static int16_t constraint_count;

#define EACH_POINT(x, box)                                                                         \
  for (x[0] = (box)->first[0]; x[0] <= (box)->last[0]; x[0]++)                                     \
    for (x[1] = (box)->first[1]; x[1] <= (box)->last[1]; x[1]++)                                   \
      for (x[2] = (box)->first[2]; x[2] <= (box)->last[2]; x[2]++)

static Slot slot(Word value) {
  values[slot_count] = value;
  return slot_count++;
}

static Word dot(const int16_t *factors, const Word *x) {
  return factors[0] * x[0] + factors[1] * x[1] + factors[2] * x[2];
}

static bool all_hold(Constraints list, const Word *x) {
  for (const Constraint *c = band.constraints + list.first; list.count--; c++)
    if (dot(c->factors, x) + values[c->constant] < 0)
      return false;
  return true;
}

static void constrain(Constraints *list, int16_t a, int16_t b, int16_t c, Word constant) {
  if (!list->count++)
    list->first = constraint_count;
  band.constraints[constraint_count++] = (Constraint){{a, b, c}, slot(constant)};
}

static Subscript along(int16_t a, int16_t b, int16_t c, Word halo) {
  return (Subscript){.factors = {a, b, c}, .low = slot(-halo), .high = slot(halo)};
}

static Part *add_part(int array, Subscript rows, Subscript columns) {
  Part *part = &band.parts[band.part_count++];
  *part = (Part){.array = (int16_t)array,
                 .element_bytes = sizeof(uint32_t),
                 .rank = 2,
                 .subscripts = {rows, columns},
                 .domains = 1,
                 .is_written = part == band.parts,
                 .unit = 1,
                 .lowest = -1,
                 .highest = -1};
  return part;
}

static Subscript any_subscript(Word halo) {
  Subscript subscript = along(0, 0, 0, halo);
  for (long terms = between(0, 2); terms--;)
    subscript.factors[between(0, 2)] = (int16_t)(between(0, 3) ? 1 : between(-2, 2));
  return subscript;
}

static void set_axes(Word first, Word last0, Word last1, Word last2) {
  const Word lasts[] = {last0, last1, last2};
  for (int i = 0; i < band.depth; i++)
    band.axes[i] = (Axis){.first = slot(first),
                          .last = slot(lasts[i]),
                          .grain = (int16_t)between(1, 4),
                          .start_cycles = (float)between(0, 5),
                          .size = between(0, 2) ? 0 : (int32_t)between(1, 12)};
}

static void add_inputs(void) {
  for (long count = between(1, 3); count--;) {
    Subscript rows = any_subscript(between(0, 1));
    add_part(band.part_count, rows, any_subscript(between(0, 1)))->tables = !between(0, 3);
  }
}

static void make_any_sum(Constraints *bounds) {
  Word first = between(-9, 3);
  set_axes(first, first + between(0, 30), first + between(0, 30), first + between(0, 12));
  for (long count = between(0, 2); count--;)
    constrain(bounds, (int16_t)between(-2, 2), (int16_t)between(-1, 1), (int16_t)between(-1, 1),
              between(0, 20));
  Subscript rows = any_subscript(0);
  add_part(0, rows, any_subscript(0))->tables = !between(0, 3);
  add_inputs();
}

// Sums along the last axis, in the result or in a scratch part, and overwrites the result.
static void make_triangle(Constraints *bounds) {
  Word last = between(0, 35);
  set_axes(0, last, last, between(0, 12));
  constrain(bounds, 1, -1, 0, 0);
  Part *result = add_part(0, along(1, 0, 0, 0), along(0, 1, 0, 0));
  constrain(&result->owned, 1, -1, 0, 0);
  result->is_fresh = true;
  add_inputs();
  if (between(0, 1)) {
    Part *sum = add_part(band.part_count, along(1, 0, 0, 0), along(0, 1, 0, 0));
    sum->is_written = sum->is_fresh = sum->is_scratch = true;
  }
}

static void make_elimination(Constraints *bounds) {
  Word last = between(1, 30);
  set_axes(0, last, last, last);
  constrain(bounds, -1, 1, 0, -1);
  constrain(bounds, -1, 0, 1, -1);
  add_part(0, along(0, 1, 0, 0), along(0, 0, 1, 0));
  add_part(0, along(0, 1, 0, 0), along(1, 0, 0, 0));
  add_part(0, along(1, 0, 0, 0), along(0, 0, 1, 0));
  band.clashes[0] = 6;
}

// Skewed in time, in place.
static void make_stencil(Constraints *bounds) {
  Word steps = between(0, 8), rows = between(0, 30), columns = between(0, 30);
  set_axes(0, steps, rows + steps, columns + steps);
  band.axes[1].is_skewed = band.axes[2].is_skewed = true;
  constrain(bounds, -1, 1, 0, 0);
  constrain(bounds, 1, -1, 0, rows);
  constrain(bounds, -1, 0, 1, 0);
  constrain(bounds, 1, 0, -1, columns);
  Constraints *owned = &add_part(0, along(-1, 1, 0, 1), along(-1, 0, 1, 1))->owned;
  constrain(owned, 1, 0, 0, 0);
  constrain(owned, -1, 0, 0, rows);
  constrain(owned, 0, 1, 0, 0);
  constrain(owned, 0, -1, 0, columns);
}

static Points whole_space(void) {
  Points space = {.domains = 1};
  for (int i = 0; i < band.depth; i++) {
    space.first[i] = values[band.axes[i].first];
    space.last[i] = values[band.axes[i].last];
  }
  return space;
}

static bool find_range(Subscript *subscript) {
  Points space = whole_space();
  Word x[3], least = INTPTR_MAX, most = INTPTR_MIN;
  EACH_POINT (x, &space)
    if (all_hold(band.domains[0].bounds, x)) {
      Word at = dot(subscript->factors, x);
      least = at < least ? at : least;
      most = at > most ? at : most;
    }
  if (least > most)
    return false;
  subscript->first = slot(least + values[subscript->low]);
  subscript->last = slot(most + values[subscript->high]);
  return true;
}

// Leaves addresses and views to the caller. Gives false if the band has no points.
static bool make_band(void) {
  static void (*const makers[])(Constraints *) = {make_any_sum, make_triangle, make_elimination,
                                                  make_stencil};
  memset(&band, 0, sizeof band);
  slot_count = constraint_count = 0;
  family = (Family)between(0, FAMILIES - 1);
  band.depth = 3;
  band.domain_count = 1;
  band.has_regular = between(0, 1);
  band.point_cycles = (float)between(1, 200);
  band.general_cycles = band.point_cycles + (float)between(0, 500);
  makers[family](&band.domains[0].bounds);
  band.domains[0].assumed = band.domains[0].bounds;
  for (Part *part = band.parts; part < band.parts + band.part_count; part++)
    if (!find_range(&part->subscripts[0]) || !find_range(&part->subscripts[1]))
      return false;
  return true;
}
