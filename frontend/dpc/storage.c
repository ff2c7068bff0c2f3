// Where variables live. A hoisted variable gets a plane only if some sweep needs the value that
// another left. A mono variable that only mono steps change is replicated: every thread keeps a
// copy, and updates it without a barrier.
#include "frontend/dpc/plan.h"

typedef struct Cover {
  const Variable *variable;
  const Variable *mask; // the VPs for which this sweep has set it
} Cover;

typedef struct Liveness {
  Arena *arena;
  Step *sweep;
  VEC(Cover) covers;
  Variables exposed;
} Liveness;

static bool is_covered(const Liveness *liveness, const Variable *variable, const Variable *mask) {
  VEC_EACH (cover, &liveness->covers)
    for (const Variable *within = mask; cover->variable == variable;
         within = within->enclosing_mask) {
      if (cover->mask == within)
        return true;
      if (!within)
        break;
    }
  return false;
}

static bool is_kept_per_vp(const Variable *variable) {
  return variable->hoisted && variable->per_vp && !variable->lifted;
}

static void note_read(Liveness *liveness, Variable *variable, const Variable *mask) {
  VEC_ADD(liveness->arena, &liveness->sweep->used, variable);
  if (!is_covered(liveness, variable, mask))
    VEC_ADD(liveness->arena, &liveness->exposed, variable);
}

static Variable *wholly_assigned(const Term *term) {
  while (term->kind == TERM_STATEMENT && term->children.count == 1)
    term = term_child(term, 0);
  return term_is_op(term, TERM_ASSIGN, "") && term_child(term, 0)->kind == TERM_VARIABLE
             ? term_child(term, 0)->variable
             : NULL;
}

static void note_fragment(Liveness *liveness, const Fragment *fragment) {
  Arena *arena = liveness->arena;
  Step *sweep = liveness->sweep;
  if (fragment->defined)
    VEC_PUSH(arena, &liveness->covers, (Cover){fragment->defined, NULL});
  if (!fragment->term)
    return;
  if (fragment->mask && !fragment->mask->formula)
    note_read(liveness, fragment->mask, NULL);
  Variable *assigned = wholly_assigned(fragment->term);
  Terms terms = term_list(arena, fragment->term);
  bool passed_target = false;
  VEC_EACH (entry, &terms) {
    const Term *term = *entry;
    const Term *target = term->kind == TERM_ASSIGN ? term_whole(term_child(term, 0)) : NULL;
    if (target && target->kind == TERM_VARIABLE)
      VEC_ADD(arena, &sweep->written, target->variable);
    if (term->kind != TERM_VARIABLE || !is_kept_per_vp(term->variable))
      continue;
    if (term->variable == assigned && !passed_target)
      VEC_ADD(arena, &sweep->used, assigned);
    else
      note_read(liveness, term->variable, fragment->mask);
    passed_target |= term->variable == assigned;
  }
  if (assigned)
    VEC_PUSH(arena, &liveness->covers, (Cover){assigned, fragment->mask});
}

static void find_planes(Arena *arena, Step *sweep, bool is_only_sweep, bool is_debugged) {
  Liveness liveness = {arena, sweep, {0}, {0}};
  VEC_EACH (fragment, &sweep->fragments)
    note_fragment(&liveness, fragment);
  VEC_EACH (entry, &sweep->used) {
    Variable *variable = *entry;
    bool is_exposed = VEC_HAS(&liveness.exposed, variable);
    bool may_be_seen = variable->escapes || (is_debugged && variable->scope);
    variable->stored |= is_exposed || (may_be_seen && !is_only_sweep);
    if (!is_exposed && is_covered(&liveness, variable, NULL))
      VEC_ADD(arena, &sweep->fresh, variable);
  }
}

// Every access of the region, and whether a mono step makes it by name.
typedef struct Use {
  const Access *access;
  bool is_plain;
} Use;
typedef VEC(Use) Uses;

static Uses all_uses(Arena *arena, const Steps *steps) {
  Uses uses = {0};
  VEC_EACH (step, steps)
    VEC_EACH (access, &(*step)->effects.accesses) {
      bool is_plain =
          access->place.by_name && (access->mode != MODE_WRITE || (*step)->kind == STEP_MONO);
      VEC_PUSH(arena, &uses, (Use){access, is_plain});
    }
  return uses;
}

static bool is_pointed_at_within(const Region *region, const Variable *variable) {
  VEC_EACH (reference, &variable->references)
    if (region->body->first <= (*reference)->at && (*reference)->at <= region->body->last &&
        (*reference)->parent && (*reference)->parent->kind == TERM_ADDRESS)
      return true;
  return false;
}

static void consider_replica(Plan *plan, const Uses *uses, Variable *variable) {
  const Term *body = plan->region->body;
  bool is_static_within =
      !variable->automatic && body->first <= variable->node->at && variable->node->at <= body->last;
  if (variable->per_vp || is_static_within || !type_is_scalar(variable->type) ||
      clang_isVolatileQualifiedType(variable->type) || is_pointed_at_within(plan->region, variable))
    return;
  Place place = {.root = ROOT_OBJECT, .variable = variable, .type = variable->type};
  bool changes = false, is_read_otherwise = false;
  VEC_EACH (use, uses) {
    if (!places_may_overlap(&plan->scope, &place, &use->access->place))
      continue;
    if (!use->is_plain && use->access->mode != MODE_READ)
      return;
    changes |= use->access->mode != MODE_READ;
    is_read_otherwise |= !use->is_plain;
  }
  if (changes && (is_read_otherwise || (plan->region->function && !variable->region)))
    return;
  if (variable->region)
    variable->replicated = true;
  else
    VEC_ADD(plan->scope.arena, &plan->replicas, variable);
  if (changes && !variable->region)
    VEC_ADD(plan->scope.arena, &plan->changed_replicas, variable);
}

bool plan_replicates(const Plan *plan, const Variable *variable) {
  return variable->lifted || variable->replicated || VEC_HAS(&plan->replicas, variable);
}

void plan_storage(Plan *plan) {
  Arena *arena = plan->scope.arena;
  Steps steps = steps_list(arena, &plan->steps);
  int sweeps = 0;
  VEC_EACH (step, &steps)
    sweeps += (*step)->kind == STEP_SWEEP || (*step)->kind == STEP_LOOP;
  VEC_EACH (step, &steps)
    if ((*step)->kind == STEP_SWEEP)
      find_planes(arena, *step, sweeps == 1, plan->scope.program->translation->is_debugged);
  Uses uses = all_uses(arena, &steps);
  Map seen = {0};
  VEC_EACH (use, &uses) {
    const Place *place = &use->access->place;
    if (place->by_name && !map_get(&seen, place->variable)) {
      map_put(arena, &seen, place->variable, plan);
      consider_replica(plan, &uses, place->variable);
    }
  }
}
