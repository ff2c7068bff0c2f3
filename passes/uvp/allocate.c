// Register allocation, one file at a time. It walks the code in order and, when registers run out,
// gives up the value whose next use is farthest. A value that must be reloaded is stored once,
// where it is defined; one with a recipe is made again. Of the free registers it takes the one that
// has rested longest, so that a load need not wait for the register's last reader.
#include "passes/uvp/allocator.h"

#include <string.h>

static bool is_ours(const Allocator *a, const Virtual *value) {
  return value && value->file == a->file;
}

static UvpRegister named(const Allocator *a, int index) { return (UvpRegister){a->file, index}; }

int register_holding(const Allocator *a, Virtual *const *held, const Virtual *value) {
  for (int i = 0; i < a->count; i++)
    if (held[i] == value)
      return i;
  return NOWHERE;
}

static bool is_used_by(const Step *step, const Virtual *value, int uses) {
  for (int i = 0; step && value && i < uses; i++)
    if (step->uses[i] == value)
      return true;
  return false;
}

static bool is_free(const Allocator *a, int index) {
  return !a->held[index] || a->of[a->held[index]->number].next == NEVER;
}

// What giving a register up is worth. A value on the stack already, or with a recipe, goes sooner.
static int64_t readiness(const Allocator *a, int index) {
  if (is_free(a, index))
    return NEVER - a->last_used[index];
  const Virtual *value = a->held[index];
  const Whereabouts *of = &a->of[value->number];
  int64_t distance = of->next - a->position;
  return value->recipe ? 3 * distance : of->is_reloaded ? distance + distance / 2 : distance;
}

static int take_apart_from(Allocator *a, const Virtual *value, const Step *step, int uses) {
  int *preferred = value->web ? &a->of[value->web->number].web_register : &(int){0};
  int best = *preferred - 1;
  if (best == NOWHERE || !is_free(a, best) || is_used_by(step, a->held[best], uses)) {
    best = NOWHERE;
    for (int i = 0; i < a->count; i++)
      if (!is_used_by(step, a->held[i], uses) &&
          (best == NOWHERE || readiness(a, i) > readiness(a, best)))
        best = i;
  }
  *preferred = *preferred ? *preferred : best + 1;
  a->last_used[best] = ++a->clock;
  return best;
}

// A register for `value`, other than those that hold what `step` uses, unless that is NULL.
static int take_register(Allocator *a, const Virtual *value, const Step *step) {
  return take_apart_from(a, value, step, STEP_USES);
}

// It defines nothing anew, so it has no result.
static void add(Allocator *a, Step step) {
  step.result = NULL;
  step.origin = a->place.origin;
  step.before = a->place.before;
  VEC_PUSH(a->code->arena, a->output, step);
}

void add_load(Allocator *a, Virtual *value, int to) {
  Step step =
      value->recipe ? *value->recipe : (Step){{UVP_RELOAD, .type = value->type}, .slot = value};
  a->of[value->number].is_reloaded = !value->recipe;
  step.instruction.result = named(a, to);
  add(a, step);
  a->held[to] = value;
}

void add_move(Allocator *a, Virtual *value, int to, int from) {
  Step step = step_move(value, NULL);
  step.instruction.result = named(a, to);
  step.instruction.operands[0] = named(a, from);
  add(a, step);
  a->held[to] = value;
}

Step spill_step(const Allocator *a, Virtual *slot, int from) {
  return (Step){{UVP_SPILL, slot->type, .operands = {named(a, from)}},
                .slot = slot,
                .origin = a->place.origin,
                .before = a->place.before};
}

// The next use of each of a step's uses after it, and the first of its result.
typedef struct NextUses {
  int64_t of[STEP_USES], result;
} NextUses;

// Leaves each value's `next` as it is at the start of the stretch.
static NextUses *find_next_uses(Allocator *a, const Stretch *stretch, const Steps *steps) {
  NextUses *next = ARENA_ARRAY(a->code->arena, NextUses, steps->count + 1);
  VEC_EACH (live, &a->liveness.at_end[stretch->index])
    a->of[live->value->number].next = steps->count + live->distance;
  for (int position = steps->count; position--;) {
    const Step *step = &steps->items[position];
    if (is_ours(a, step->result)) {
      next[position].result = a->of[step->result->number].next;
      a->of[step->result->number].next = NEVER;
    }
    for (int i = 0; i < STEP_USES; i++)
      next[position].of[i] = is_ours(a, step->uses[i]) ? a->of[step->uses[i]->number].next : NEVER;
    for (int i = 0; i < STEP_USES; i++)
      if (is_ours(a, step->uses[i]))
        a->of[step->uses[i]->number].next = position;
  }
  return next;
}

static void place_uses(Allocator *a, Step *step) {
  for (int i = 0; i < STEP_USES; i++) {
    Virtual *value = step->uses[i];
    if (!is_ours(a, value))
      continue;
    if (register_holding(a, a->held, value) == NOWHERE)
      add_load(a, value, take_register(a, value, step));
    int index = register_holding(a, a->held, value);
    a->last_used[index] = ++a->clock;
    if (i != USE_KEPT)
      *(i == USE_MASK ? &step->instruction.mask : &step->instruction.operands[i]) = named(a, index);
  }
}

// A sum over several steps stays in the register of its join.
static int register_of_chain(const Allocator *a, const Step *step) {
  for (int i = 0; i < UVP_OPERANDS && !step->result->web; i++) {
    int index = is_ours(a, step->uses[i]) ? register_holding(a, a->held, step->uses[i]) : NOWHERE;
    VEC_EACH (join, &step->result->home->joins)
      if (index != NOWHERE && is_free(a, index) && is_ours(a, join->result) &&
          a->of[join->result->web->number].web_register == index + 1)
        return index;
  }
  return NOWHERE;
}

static int place_result(Allocator *a, const Step *step) {
  Virtual *kept = step->uses[USE_KEPT];
  if (kept) {
    int from = register_holding(a, a->held, kept);
    int to = is_free(a, from) ? from : take_apart_from(a, step->result, step, USE_KEPT);
    if (to != from)
      add_move(a, step->result, to, from);
    return to;
  }
  if (a->file == FILE_VECTOR && !a->code->figures->vector.in_place)
    return take_register(a, step->result, step);
  int chained = register_of_chain(a, step);
  return chained == NOWHERE ? take_register(a, step->result, NULL) : chained;
}

static void allocate_stretch(Allocator *a, const Stretch *stretch, const Steps *steps) {
  const NextUses *next = find_next_uses(a, stretch, steps);
  a->position = 0;
  choose_start(a, stretch);
  a->held = a->at_end[stretch->index];
  memcpy((void *)a->held, (void *)a->at_start[stretch->index], a->count * sizeof *a->held);
  for (; a->position < steps->count; a->position++, next++) {
    Step step = a->place = steps->items[a->position];
    place_uses(a, &step);
    for (int i = 0; i < STEP_USES; i++)
      if (is_ours(a, step.uses[i]))
        a->of[step.uses[i]->number].next = next->of[i];
    if (is_ours(a, step.result)) {
      int index = place_result(a, &step);
      step.instruction.result = named(a, index);
      a->held[index] = step.result;
      a->of[step.result->number].next = next->result;
    }
    VEC_PUSH(a->code->arena, a->output, step);
  }
  for (int i = 0; i < a->count; i++)
    a->held[i] = is_free(a, i) ? NULL : a->held[i];
  VEC_EACH (live, &a->liveness.at_end[stretch->index])
    a->of[live->value->number].next = NEVER;
}

static bool needs_spill(const Allocator *a, const Virtual *value) {
  return is_ours(a, value) && a->of[value->number].is_reloaded && !a->of[value->number].is_on_stack;
}

static Steps with_spills(Allocator *a, const Stretch *stretch, const Steps *allocated) {
  Steps steps = {0};
  Value first = ir_first_non_phi(stretch->block);
  a->place = (Step){.origin = first, .before = first};
  VEC_EACH (join, &stretch->joins)
    if (needs_spill(a, join->result))
      VEC_PUSH(a->code->arena, &steps,
               spill_step(a, join->result,
                          register_holding(a, a->at_start[stretch->index], join->result)));
  VEC_EACH (step, allocated) {
    VEC_PUSH(a->code->arena, &steps, *step);
    a->place = *step;
    if (needs_spill(a, step->result))
      VEC_PUSH(a->code->arena, &steps, spill_step(a, step->result, step->instruction.result.index));
  }
  return steps;
}

static Steps *allocate_once(Allocator *a, const Steps *steps) {
  const Code *code = a->code;
  Steps *output = code_empty_steps(code);
  for (int i = 0; i < code->virtuals.count; i++)
    a->of[i] = (Whereabouts){.next = NEVER};
  VEC_EACH (stretch, &code->stretches) {
    a->output = &output[(*stretch)->index];
    allocate_stretch(a, *stretch, &steps[(*stretch)->index]);
  }
  return output;
}

Steps *allocate_file(const Code *code, const Steps *steps, UvpFile file, int registers) {
  enum { MOST_ROUNDS = 4 };
  Arena *arena = code->arena;
  int stretches = code->stretches.count;
  Allocator a = {code,
                 file,
                 registers,
                 liveness_of(code, steps, file),
                 ARENA_ARRAY(arena, Whereabouts, code->virtuals.count + 1),
                 ARENA_ARRAY(arena, Virtual **, stretches),
                 ARENA_ARRAY(arena, Virtual **, stretches),
                 ARENA_ARRAY(arena, Map, stretches),
                 .last_used = ARENA_ARRAY(arena, int64_t, registers)};
  for (int i = 0; i < stretches; i++) {
    a.at_start[i] = ARENA_ARRAY(arena, Virtual *, registers);
    a.at_end[i] = ARENA_ARRAY(arena, Virtual *, registers);
  }
  Steps *output;
  bool has_banned = true;
  for (int round = 0; round < MOST_ROUNDS && has_banned; round++) {
    output = allocate_once(&a, steps);
    has_banned = false;
    VEC_EACH (stretch, &code->stretches)
      has_banned |= (*stretch)->is_header && ban_displaced(&a, *stretch);
  }
  VEC_EACH (stretch, &code->stretches)
    for (int i = 0; (*stretch)->predecessors.count > 1 && i < (*stretch)->predecessors.count; i++) {
      a.output = &output[(*stretch)->predecessors.items[i]->index];
      cross_edge(&a, (*stretch)->predecessors.items[i], *stretch);
    }
  VEC_EACH (stretch, &code->stretches)
    output[(*stretch)->index] = with_spills(&a, *stretch, &output[(*stretch)->index]);
  return output;
}
