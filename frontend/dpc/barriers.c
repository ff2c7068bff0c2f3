// Puts a barrier before each step that may touch what another thread has used since the last one.
// A thread has the same VPs in every sweep, so a cut that only orders a VP's own work needs none.
#include "frontend/dpc/plan.h"

// What threads have done since the last barrier.
typedef struct Pending {
  Effects by_team, by_leader;
  bool team_swept, leader_swept; // sweeps also use the planes of variables
} Pending;

typedef struct Exits {
  Pending broken, continued;
} Exits;

bool step_is_led(const Plan *plan, const Step *step) {
  if (step->kind != STEP_MONO)
    return step->ordered && !step->in_shares;
  VEC_EACH (access, &step->effects.accesses)
    if (access->mode != MODE_READ &&
        !(access->place.by_name && plan_replicates(plan, access->place.variable)))
      return true;
  return false;
}

static void merge(const Plan *plan, Pending *pending, const Pending *more) {
  effects_merge(&plan->scope, &pending->by_team, &more->by_team);
  effects_merge(&plan->scope, &pending->by_leader, &more->by_leader);
  pending->team_swept |= more->team_swept;
  pending->leader_swept |= more->leader_swept;
}

static Pending done_by(const Plan *plan, const Step *step) {
  Pending done = {0};
  bool is_led = step_is_led(plan, step);
  VEC_EACH (known, &step->effects.accesses) {
    Access access = *known;
    Place *place = &access.place;
    if (access.mode == MODE_COMBINE || (place->by_name && plan_replicates(plan, place->variable)))
      continue;
    if (!place->steady || step->kind != STEP_SWEEP ||
        (place->member && VEC_HAS(&plan->shifted, place->member)))
      place->key = NULL;
    effects_add(&plan->scope, is_led ? &done.by_leader : &done.by_team, access);
  }
  *(is_led ? &done.leader_swept : &done.team_swept) = step->kind == STEP_SWEEP && step->used.count;
  return done;
}

static bool must_wait(const Plan *plan, const Pending *earlier, const Pending *later) {
  const Scope *scope = &plan->scope;
  VEC_EACH (a, &earlier->by_team.accesses)
    VEC_EACH (b, &later->by_team.accesses)
      if (accesses_meet(scope, a, b))
        return true;
  return (earlier->team_swept && later->leader_swept) ||
         (earlier->leader_swept && later->team_swept) ||
         effects_interfere(scope, &earlier->by_team, &later->by_leader) ||
         effects_interfere(scope, &earlier->by_leader, &later->by_team);
}

static void add_barrier(const Plan *plan, Steps *steps, Pending *pending) {
  Step *barrier = ARENA_NEW(plan->scope.arena, Step);
  barrier->kind = STEP_BARRIER;
  VEC_PUSH(plan->scope.arena, steps, barrier);
  *pending = (Pending){0};
}

static void place_barriers(const Plan *plan, Steps *steps, Pending *pending, Exits *exits);

// What a round does up to the first barrier that it cannot avoid.
static Pending start_of_round(const Plan *plan, const Step *loop) {
  Pending start = {0};
  bool may_skip = false;
  const Steps *parts[] = {&loop->first, &loop->second};
  for (int part = 0; part < COUNT_OF(parts); part++)
    VEC_EACH (step, parts[part]) {
      if ((*step)->kind == STEP_BARRIER && !may_skip)
        return start;
      Steps inner = steps_list(plan->scope.arena, &(Steps){step, 1, 1});
      VEC_EACH (each, &inner) {
        Pending done = done_by(plan, *each);
        merge(plan, &start, &done);
        may_skip |= (*each)->kind == STEP_CONTINUE;
      }
    }
  return start;
}

static void place_in_loop(const Plan *plan, Step *loop, Pending *pending) {
  Exits exits = {0};
  place_barriers(plan, &loop->first, pending, &exits);
  merge(plan, pending, &exits.continued);
  place_barriers(plan, &loop->second, pending, &exits);
  Pending start = start_of_round(plan, loop);
  if (must_wait(plan, pending, &start))
    add_barrier(plan, &loop->second, pending);
  // The next round may leave before it passes a barrier.
  merge(plan, pending, &exits.broken);
}

static void place_barriers(const Plan *plan, Steps *steps, Pending *pending, Exits *exits) {
  Steps placed = {0};
  VEC_EACH (entry, steps) {
    Step *step = *entry;
    Pending done = done_by(plan, step);
    if (must_wait(plan, pending, &done) || step->kind == STEP_CALL || step->tiling)
      add_barrier(plan, &placed, pending);
    VEC_PUSH(plan->scope.arena, &placed, step);
    merge(plan, pending, &done);
    if (step->kind == STEP_IF) {
      Pending otherwise = {0};
      merge(plan, &otherwise, pending);
      place_barriers(plan, &step->first, pending, exits);
      place_barriers(plan, &step->second, &otherwise, exits);
      merge(plan, pending, &otherwise);
    } else if (step->tiling) {
      add_barrier(plan, &placed, pending);
    } else if (step->kind == STEP_LOOP) {
      place_in_loop(plan, step, pending);
    } else if (step->kind == STEP_BREAK || step->kind == STEP_CONTINUE) {
      merge(plan, step->kind == STEP_BREAK ? &exits->broken : &exits->continued, pending);
    } else if (step->combinations.count || step->kind == STEP_CALL) {
      *pending = (Pending){0}; // each ends with a barrier of its own
    }
  }
  *steps = placed;
}

void plan_barriers(Plan *plan) {
  // A member function runs on its caller's team.
  if (!plan->single_thread || plan->region->function)
    place_barriers(plan, &plan->steps, &(Pending){0}, &(Exits){0});
}
