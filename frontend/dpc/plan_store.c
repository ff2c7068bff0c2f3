// Stores in which VPs meet: to one place, to other VPs, and round a ring.
#include "frontend/dpc/nodes.h"
#include "frontend/dpc/planner.h"

#include <string.h>

void plan_store_once(Planner *planner, Term *store) {
  if (term_is_shared(term_child(store, 0)) && term_is_shared(term_child(store, 1))) {
    planner_add_mono(planner, store);
    return;
  }
  Term *last =
      planner_reduce(planner, ">?", planner->program->long_type, planner_id(planner, store));
  planner_add_ordered(planner, store, last);
}

static void store_by_tree(Planner *planner, Term *store) {
  Term *value = term_child(store, 1);
  CXType type = value->used_as;
  bool subtracts = strcmp(store->op, "-") == 0;
  Term *total = planner_reduce(planner, store->op, type, value);
  plan_store_once(planner, term_of_assignment(planner->arena, term_child(store, 0),
                                              subtracts ? "+" : store->op, total));
}

void plan_store(Planner *planner, Term *term) {
  StoreKind kind = store_kind(planner->scope, term);
  if (kind == STORE_PARALLEL) {
    planner_hold(planner, term);
    return;
  }
  Cause cause = effects_of(planner->scope, term).cause;
  bool scatters = kind == STORE_ORDERED && planner->program->spreads &&
                  (term->independent || place_of(planner->scope, term_child(term, 0)).key);
  if (scatters)
    planner_remark(planner, false, (Cause){term, "the store may go to another node"});
  else if (kind != STORE_ONCE)
    planner_remark(planner, kind == STORE_ORDERED, cause);
  // Its value is what the target holds: afterwards, or for `n++` before.
  Term *target = term_copy(planner->arena, term_child(term, 0));
  Term *store = term_replace(planner->arena, term,
                             planner_pattern(planner, term, term->type, "$0", target, NULL));
  if (store->postfix && !term->discarded)
    planner_hold(planner, term);
  store->discarded = true;
  if (kind == STORE_ORDERED)
    planner_add_ordered(planner, store, NULL);
  else if (kind == STORE_TREE)
    store_by_tree(planner, store);
  else
    plan_store_once(planner, store);
  if (scatters)
    VEC_LAST(planner->steps)->scatters = true;
  if (!store->postfix || term->discarded)
    planner_hold(planner, term);
}

static bool is_ring_neighbour(const Term *vp) {
  if (vp->kind != TERM_NEIGHBOUR || !term_is_shared(term_child(vp, 0)) || !term_is_safe(vp))
    return false;
  long long offset;
  for (int dimension = 1; dimension < vp->children.count; dimension++)
    if (!term_is_integer(term_child(vp, dimension), &offset) || offset)
      return false;
  return true;
}

// `predecessor()->a = a` on all VPs only changes where the member is taken to start.
bool plan_shift(Planner *planner, Term *store) {
  Plan *plan = planner->plan;
  if (!term_is_op(store, TERM_ASSIGN, "") || !store->discarded || planner->frame->mask ||
      !plan->caches_planes || planner->program->lockstep)
    return false;
  const Term *target = term_child(store, 0), *value = term_child(store, 1);
  if (target->kind != TERM_MEMBER || value->kind != TERM_MEMBER ||
      target->member != value->member || VEC_HAS(&plan->viewed, target->member) ||
      (type_is_scalar(target->type) && !planner->loop_depth) ||
      (planner->program->spreads && type_has_plain_pointer(planner->program, target->type)))
    return false;
  bool gives = member_is_own(plan->region, value);
  const Term *neighbour = member_vp(gives ? target : value);
  if ((!gives && !member_is_own(plan->region, target)) || !is_ring_neighbour(neighbour))
    return false;
  Step *step = planner_add_step(planner, STEP_SHIFT, (Term *)neighbour);
  step->member = target->member;
  step->gives = gives;
  VEC_EACH (offset, &neighbour->children) {
    Effects reads = effects_of(planner->scope, *offset);
    effects_merge(planner->scope, &step->effects, &reads);
  }
  VEC_ADD(planner->arena, &plan->shifted, step->member);
  planner_remark(planner, false,
                 (Cause){store, arena_format(planner->arena,
                                             "member '%s' shifts by an index, and "
                                             "its data stays",
                                             step->member->name)});
  return true;
}
