// Register allocation where paths meet: what a stretch starts with, and the moves on the way in.
#include "passes/uvp/allocator.h"

#include <stdlib.h>
#include <string.h>

static int by_distance(const void *left, const void *right) {
  const Live *first = left, *second = right;
  if (first->distance != second->distance)
    return first->distance < second->distance ? -1 : 1;
  return first->value->number - second->value->number;
}

static bool is_held_on_all_ways_in(const Allocator *a, const Stretch *stretch,
                                   const Virtual *value) {
  VEC_EACH (before, &stretch->predecessors)
    if ((*before)->index < stretch->index &&
        register_holding(a, a->at_end[(*before)->index], value) == NOWHERE)
      return false;
  return true;
}

// What a loop uses is loaded before it.
static Lives find_candidates(Allocator *a, const Stretch *stretch) {
  Lives candidates = {0};
  const Map *banned = &a->banned[stretch->index];
  VEC_EACH (join, &stretch->joins)
    if (join->result->file == a->file && !map_get(banned, join->result))
      VEC_PUSH(a->code->arena, &candidates, (Live){join->result, a->of[join->result->number].next});
  VEC_EACH (live, &a->liveness.at_start[stretch->index]) {
    bool is_used_in_loop =
        stretch->is_header && live->distance < loop_exit_distance(stretch->depth);
    if (!map_get(banned, live->value) &&
        (is_used_in_loop || is_held_on_all_ways_in(a, stretch, live->value)))
      VEC_PUSH(a->code->arena, &candidates, *live);
  }
  if (candidates.count)
    qsort(candidates.items, candidates.count, sizeof *candidates.items, by_distance);
  candidates.count = MIN(candidates.count, a->count);
  return candidates;
}

static Virtual *source_of(const Stretch *stretch, int edge, Virtual *value) {
  VEC_EACH (join, &stretch->joins)
    if (join->result == value)
      return join->incoming[edge];
  return value;
}

// Where `value` arrives, if that register is still to be had.
static int arrival_register(const Allocator *a, const Stretch *stretch, Virtual *value) {
  for (int edge = stretch->predecessors.count; edge--;) {
    const Stretch *before = stretch->predecessors.items[edge];
    const Virtual *source = source_of(stretch, edge, value);
    int index = source && before->index < stretch->index
                    ? register_holding(a, a->at_end[before->index], source)
                    : NOWHERE;
    if (index != NOWHERE && !a->held[index])
      return index;
  }
  return NOWHERE;
}

void choose_start(Allocator *a, const Stretch *stretch) {
  a->held = a->at_start[stretch->index];
  memset((void *)a->held, 0, a->count * sizeof *a->held);
  Lives chosen = find_candidates(a, stretch);
  for (int takes_any = 0; takes_any < 2; takes_any++)
    VEC_EACH (live, &chosen) {
      if (register_holding(a, a->held, live->value) != NOWHERE)
        continue;
      int index = arrival_register(a, stretch, live->value);
      index = index == NOWHERE && takes_any ? register_holding(a, a->held, NULL) : index;
      if (index != NOWHERE)
        a->held[index] = live->value;
    }
  VEC_EACH (join, &stretch->joins) {
    int index = register_holding(a, a->held, join->result);
    a->of[join->result->number].is_on_stack = index == NOWHERE;
    if (index != NOWHERE && stretch->is_header)
      a->of[join->result->web->number].web_register = index + 1;
  }
}

bool ban_displaced(Allocator *a, const Stretch *header) {
  bool has_banned = false;
  for (int edge = 0; edge < header->predecessors.count; edge++) {
    const Stretch *latch = header->predecessors.items[edge];
    for (int i = 0; i < a->count && latch->index >= header->index; i++) {
      Virtual *value = a->at_start[header->index][i];
      const Virtual *source = value ? source_of(header, edge, value) : NULL;
      if (!source || register_holding(a, a->at_end[latch->index], source) != NOWHERE ||
          (source != value && !a->of[value->number].is_reloaded))
        continue;
      map_put(a->code->arena, &a->banned[header->index], value, value);
      has_banned = true;
    }
  }
  return has_banned;
}

static void store_joins(Allocator *a, const Stretch *to, int edge) {
  VEC_EACH (join, &to->joins) {
    Virtual *source = join->incoming[edge];
    if (join->result->file != a->file || !a->of[join->result->number].is_on_stack || !source ||
        source == join->result)
      continue;
    if (register_holding(a, a->held, source) == NOWHERE) {
      int spare = register_holding(a, a->held, NULL);
      add_load(a, source, spare == NOWHERE ? 0 : spare);
    }
    VEC_PUSH(a->code->arena, a->output,
             spill_step(a, join->result, register_holding(a, a->held, source)));
  }
}

// Whether what a register holds is still to be moved, and is nowhere else.
static bool is_sole_source(const Allocator *a, Virtual *const *wanted, int index) {
  bool is_wanted = false;
  for (int i = 0; i < a->count && a->held[index]; i++) {
    if (i != index && a->held[i] == a->held[index])
      return false;
    is_wanted |= wanted[i] == a->held[index];
  }
  return is_wanted;
}

// The next register to fill from another, or NOWHERE. With `is_forced`, one in a cycle.
static int next_move(const Allocator *a, Virtual *const *wanted, bool is_forced) {
  for (int i = 0; i < a->count; i++)
    if (wanted[i] && a->held[i] != wanted[i] &&
        register_holding(a, a->held, wanted[i]) != NOWHERE &&
        (is_forced || !is_sole_source(a, wanted, i)))
      return i;
  return NOWHERE;
}

// Without a spare register, what this one holds will be loaded again.
static void step_aside(Allocator *a, Virtual *const *wanted, int index) {
  for (int spare = 0; spare < a->count && is_sole_source(a, wanted, index); spare++)
    if ((!wanted[spare] || a->held[spare] != wanted[spare]) && !is_sole_source(a, wanted, spare))
      add_move(a, a->held[index], spare, index);
}

void cross_edge(Allocator *a, const Stretch *from, const Stretch *to) {
  int edge = 0;
  while (to->predecessors.items[edge] != from)
    edge++;
  Value branch = LLVMGetBasicBlockTerminator(from->block);
  a->place = (Step){.origin = branch, .before = branch};
  a->held = a->at_end[from->index];
  store_joins(a, to, edge);
  Virtual *wanted[a->count];
  for (int i = 0; i < a->count; i++)
    wanted[i] = a->at_start[to->index][i] ? source_of(to, edge, a->at_start[to->index][i]) : NULL;
  for (int is_forced = 0; is_forced < 2;) {
    int index = next_move(a, wanted, is_forced);
    is_forced = index == NOWHERE ? is_forced + 1 : 0;
    if (index == NOWHERE)
      continue;
    step_aside(a, wanted, index);
    add_move(a, wanted[index], index, register_holding(a, a->held, wanted[index]));
  }
  for (int i = 0; i < a->count; i++)
    if (wanted[i] && a->held[i] != wanted[i])
      add_load(a, wanted[i], i);
}
