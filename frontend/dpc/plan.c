// Plans a region from start to end.
#include "frontend/dpc/nodes.h"
#include "frontend/dpc/planner.h"

static void list_into(Arena *arena, Steps *list, const Steps *steps) {
  VEC_EACH (step, steps) {
    VEC_PUSH(arena, list, *step);
    list_into(arena, list, &(*step)->first);
    list_into(arena, list, &(*step)->second);
  }
}

Steps steps_list(Arena *arena, const Steps *steps) {
  Steps list = {0};
  list_into(arena, &list, steps);
  return list;
}

bool sweep_any(const Step *step, bool (*test)(const Term *)) {
  VEC_EACH (fragment, &step->fragments)
    if (fragment->term && term_any(fragment->term, test))
      return true;
  return false;
}

void region_prepare(Program *program, Region *region) {
  if (program->lockstep)
    return;
  region_localize_counters(program, region);
  region_infer_uniform(region);
}

// Lifting a variable that a local loop changes would cut the loop, so it stays with each VP.
static void keep_loops_whole(const Scope *scope, Term *term) {
  if (term->kind != TERM_LOOP || effects_of(scope, term).cause.term) {
    VEC_EACH (child, &term->children)
      keep_loops_whole(scope, *child);
    return;
  }
  VEC_EACH (variable, &scope->region->variables)
    VEC_EACH (store, &(*variable)->stores)
      if ((*variable)->uniform && term_contains(term, *store) &&
          !term_contains(term, (*variable)->scope))
        (*variable)->uniform = false;
}

static void survey(Plan *plan) {
  Effects effects = effects_of(&plan->scope, plan->region->body);
  plan->caches_planes = !plan->region->function;
  plan->single_thread = !plan->scope.program->threads;
  VEC_EACH (access, &effects.accesses) {
    const Place *place = &access->place;
    if (place->root == ROOT_WORLD || (place->member && access->callee == FUNCTION_VISIBLE))
      plan->caches_planes = false;
    if (place->member && access->callee == FUNCTION_MEMBER)
      VEC_ADD(plan->scope.arena, &plan->viewed, place->member);
    if (place->variable && place->variable->thread_local)
      plan->single_thread = true;
  }
}

static void plan_function(Planner *planner, Frame *frame) {
  Plan *plan = planner->plan;
  Term *body = plan->region->body;
  const Function *function = plan->region->function;
  CXType type = clang_getCanonicalType(clang_getResultType(function->type));
  if (!type_is_void(type)) {
    plan->result = planner_temporary(planner, type, false);
    plan->result->mono = function->mono_result;
    plan->result->per_vp = !function->mono_result;
    planner_add_unmasked(planner, NULL, plan->result);
  }
  plan_parameters(planner);
  frame->mask = planner_new_mask(planner, NULL, "__dpc_mask[$0]", planner_id(planner, body), NULL);
  planner->voted = frame->mask;
  plan_statement(planner, body);
  if (plan->result && plan->result->per_vp)
    planner_add_unmasked(planner,
                         planner_pattern(planner, body, type, "__dpc_result[$0] = $1",
                                         planner_id(planner, body),
                                         planner_mention(planner, body, plan->result)),
                         NULL);
}

static void undo_shifts(Planner *planner) {
  VEC_EACH (member, &planner->plan->shifted) {
    Step *step = planner_add_step(planner, STEP_UNSHIFT, NULL);
    step->member = *member;
    VEC_ADD(planner->arena, &step->effects.renamed, *member);
    effects_add(planner->scope, &step->effects,
                (Access){.place = {.root = ROOT_MEMBER, .member = *member}, MODE_WRITE});
  }
}

static bool may_take_long(const Term *term) {
  return (term->kind == TERM_LOOP && loop_diverges(term)) ||
         (term->kind == TERM_IF && !term_is_uniform(term->condition) && term_weight(term) > 100) ||
         (term->kind == TERM_CALL && term_weight(term) > 100);
}

static bool any_sweep(const Plan *plan, bool (*test)(const Term *)) {
  Steps steps = steps_list(plan->scope.arena, &plan->steps);
  VEC_EACH (step, &steps)
    if (!(*step)->ordered && sweep_any(*step, test))
      return true;
  return false;
}

static bool is_neighbour(const Term *term) { return term->kind == TERM_NEIGHBOUR; }

// Such as `ID > k`, which may leave one thread's share idle.
static bool cuts_off_an_end(const Term *term) {
  return term->kind == TERM_OPERATION && term->op && is_any_word(term->op, "< <= > >=") &&
         (term_is_leading_index(term_child(term, 0)) || term_is_leading_index(term_child(term, 1)));
}

static void weigh(Plan *plan) {
  enum { ROUNDS_PER_BARRIER = 4 }; // at least, when tiled
  Arena *arena = plan->scope.arena;
  Weight weight = {0};
  long waits = 0;
  Steps steps = steps_list(plan->scope.arena, &plan->steps);
  VEC_EACH (entry, &steps) {
    const Step *step = *entry;
    waits += step->kind == STEP_BARRIER || step->combinations.count;
    if (step->kind == STEP_CALL)
      weight.fixed += term_weight(step->term);
    VEC_EACH (member, &step->effects.renamed)
      VEC_ADD(plan->scope.arena, &plan->renamed, *member);
    VEC_EACH (fragment, &step->fragments)
      if (fragment->term && !step->ordered)
        weight_add(arena, &weight, term_weight_in(arena, plan->region, fragment->term),
                   step->tiling ? ROUNDS_PER_BARRIER : 1);
  }
  plan->weight = arena_format(arena, "%s / %ld + 1", weight_text(arena, weight), waits ? waits : 1);
}

Plan *plan_region(Program *program, Region *region) {
  enum { UNEVEN_TURNS = 32, LOPSIDED_TURNS = 8 };
  Plan *plan = ARENA_NEW(program->arena, Plan);
  *plan = (Plan){.scope = {program, program->arena, region, false}, .region = region};
  survey(plan);
  // With neighbours, it is more likely a boundary; and every piece would have edges to share.
  bool is_lopsided = term_any(region->body, cuts_off_an_end) &&
                     !term_any(region->body, is_neighbour) && !plan->viewed.count;
  keep_loops_whole(&plan->scope, region->body);
  region_spread_varying(region);
  Frame frame = {0};
  Planner planner = {plan, program, program->arena, &plan->scope, &plan->steps, .frame = &frame};
  if (region->function)
    plan_function(&planner, &frame);
  else
    plan_statement(&planner, region->body);
  undo_shifts(&planner);
  plan_release_of_rooms(&planner);
  planner_close_sweep(&planner);
  plan_storage(plan);
  if (program->spreads)
    plan_nodes(plan);
  if (!plan->scans_in_shares)
    plan->turns = any_sweep(plan, may_take_long) ? UNEVEN_TURNS : is_lopsided ? LOPSIDED_TURNS : 0;
  plan_tiles(plan);
  plan_barriers(plan);
  weigh(plan);
  return plan;
}
