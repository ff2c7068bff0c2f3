// Finds the loops whose rounds may be tiled in time: each sweep depends on earlier ones only within
// a fixed distance, and the mono code between them depends on none.
#include "frontend/dpc/nodes.h"

#include <stdlib.h>

enum { FARTHEST_OFFSET = 1 << 20 };

typedef struct Reach {
  long slices, ring;
} Reach;

// Adds how far from its own VP an access lies, if that is fixed.
static bool add_reach(const Plan *plan, const Access *access, Reach *reach) {
  const Place *place = &access->place;
  long long offset;
  if (place->own)
    return true;
  if (!place->member || place->member->domain != plan->region->domain ||
      place->vp->kind != TERM_NEIGHBOUR || !term_is_integer(term_child(place->vp, 0), &offset) ||
      offset < -FARTHEST_OFFSET || offset > FARTHEST_OFFSET)
    return false;
  *(term_is_op(place->vp, TERM_NEIGHBOUR, "ring") ? &reach->ring : &reach->slices) += llabs(offset);
  return true;
}

static void widen_to(Tiling *tiling, Reach reach) {
  tiling->reach = reach.slices > tiling->reach ? reach.slices : tiling->reach;
  tiling->ring_reach = reach.ring > tiling->ring_reach ? reach.ring : tiling->ring_reach;
}

static bool measure_reach(const Plan *plan, const Effects *swept, Tiling *tiling) {
  VEC_EACH (a, &swept->accesses)
    VEC_EACH (b, &swept->accesses) {
      Reach reach = {0};
      if (!accesses_meet(&plan->scope, a, b))
        continue;
      if (!add_reach(plan, a, &reach) || !add_reach(plan, b, &reach))
        return false;
      widen_to(tiling, reach);
    }
  return true;
}

// On nodes, all that a sweep reads must be in reach, whether or not the loop changes it.
static bool stays_near(const Plan *plan, const Step *step, Tiling *tiling) {
  Wants wants = wants_of(&plan->scope, step);
  VEC_EACH (want, &wants) {
    Reach reach = {0};
    Place place = {.member = want->member, .own = want->kind == WANT_OWN, .vp = want->vp};
    if (!(place.own || want->kind == WANT_NEIGHBOURS) ||
        !add_reach(plan, &(Access){.place = place}, &reach))
      return false;
    widen_to(tiling, reach);
  }
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.member && step->kind != STEP_SWEEP)
      return false;
  return !step->everywhere && !step->calls_unseen;
}

static bool gather_step(const Plan *plan, Step *step, Tiling *tiling, Effects *swept,
                        Effects *between) {
  Arena *arena = plan->scope.arena;
  if (step->kind == STEP_LOOP || step->kind >= STEP_SHIFT || step->combinations.count ||
      step_is_led(plan, step) || (plan->scope.program->spreads && !stays_near(plan, step, tiling)))
    return false;
  if (step->kind == STEP_SWEEP)
    VEC_PUSH(arena, &tiling->sweeps, step);
  VEC_EACH (member, &step->effects.renamed)
    VEC_ADD(arena, &tiling->swapped, *member);
  VEC_EACH (known, &step->effects.accesses) {
    Access access = *known;
    Place *place = &access.place;
    if (place->member && VEC_HAS(&plan->shifted, place->member))
      return false;
    if (!place->steady)
      place->key = NULL;
    if (!place->by_name || !plan_replicates(plan, place->variable))
      effects_add(&plan->scope, step->kind == STEP_SWEEP ? swept : between, access);
    else if (access.mode == MODE_WRITE)
      VEC_ADD(arena, &tiling->changed, place->variable);
  }
  return true;
}

static long bytes_per_vp(const Plan *plan, const Tiling *tiling, const Effects *swept) {
  Arena *arena = plan->scope.arena;
  Members members = {0};
  Variables variables = {0};
  long bytes = 1;
  VEC_EACH (access, &swept->accesses)
    if (access->place.member)
      VEC_ADD(arena, &members, access->place.member);
    else if (access->place.key)
      bytes += sizeof(double);
  VEC_EACH (sweep, &tiling->sweeps)
    VEC_EACH (variable, &(*sweep)->used)
      VEC_ADD(arena, &variables, *variable);
  VEC_EACH (member, &members)
    bytes += type_size((*member)->type) << VEC_HAS(&tiling->swapped, *member);
  VEC_EACH (variable, &variables)
    bytes += (*variable)->stored ? type_size((*variable)->type) : 0;
  return bytes;
}

static void try_tiling(const Plan *plan, Step *loop) {
  Arena *arena = plan->scope.arena;
  Tiling tiling = {0};
  Effects swept = {0}, between = {0};
  Steps steps = steps_list(arena, &(Steps){&loop, 1, 1});
  for (int index = 1; index < steps.count; index++)
    if (!gather_step(plan, steps.items[index], &tiling, &swept, &between))
      return;
  if (!tiling.sweeps.count || tiling.sweeps.count > LOGGED_SWEEPS / 2 ||
      effects_interfere(&plan->scope, &swept, &between) || !measure_reach(plan, &swept, &tiling))
    return;
  tiling.bytes = bytes_per_vp(plan, &tiling, &swept);
  *(loop->tiling = ARENA_NEW(arena, Tiling)) = tiling;
  VEC_EACH (sweep, &tiling.sweeps)
    (*sweep)->tiling = loop->tiling;
}

void plan_tiles(Plan *plan) {
  const Program *program = plan->scope.program;
  // Across a modelled network, overlapping the messages with work gains more.
  if (!plan->caches_planes || plan->turns || program->lockstep ||
      program->translation->is_debugged ||
      (program->spreads && (plan->is_whole || !program->threads)))
    return;
  Steps steps = steps_list(plan->scope.arena, &plan->steps);
  VEC_EACH (entry, &steps) {
    Step *step = *entry;
    if (step->kind == STEP_LOOP)
      try_tiling(plan, step);
    if (step->kind == STEP_LOOP && step->tiling)
      VEC_PUSH(plan->scope.arena, &plan->remarks,
               (Remark){REMARK_DONE, step->at,
                        "tiled in time: several rounds pass over each part of the domain while it "
                        "is in the cache"});
  }
}
