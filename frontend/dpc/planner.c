// Gathers fragments into sweeps for as long as VPs cannot meet, and puts mono steps between them.
#include "frontend/dpc/planner.h"

#include "frontend/dpc/nodes.h"

#include <string.h>

Variable *planner_temporary(Planner *planner, CXType type, bool lifted) {
  Variable *variable = region_new_temporary(planner->program, planner->plan->region, type);
  variable->uniform = variable->lifted = lifted;
  return variable;
}

Term *planner_mention(const Planner *planner, const Term *at, Variable *variable) {
  return term_of_variable(planner->arena, at, variable);
}

Term *planner_pattern(const Planner *planner, const Term *at, CXType type, const char *pattern,
                      Term *first, Term *second) {
  return term_of_pattern(planner->arena, at, type, pattern, first, second);
}

Term *planner_store(Planner *planner, Variable *variable, Term *value) {
  return term_of_assignment(planner->arena, planner_mention(planner, value, variable), "", value);
}

Term *planner_id(Planner *planner, const Term *at) {
  Term *id = term_new(planner->arena, TERM_ID, at);
  id->type = id->used_as = planner->program->long_type;
  id->poly = true;
  return id;
}

Term *planner_substitute(Planner *planner, Term *term, Variable *variable) {
  return term_replace(planner->arena, term, planner_mention(planner, term, variable));
}

void planner_remark(Planner *planner, bool missed, Cause cause) {
  if (planner->program->lockstep || !cause.term)
    return;
  // The reduction whose result this is has its own remark.
  if (cause.term->kind == TERM_VARIABLE && cause.term->variable->lifted && !cause.term->node)
    return;
  RemarkKind kind = missed ? REMARK_SERIAL : REMARK_CUT;
  VEC_EACH (known, &planner->plan->remarks)
    if (known->at == cause.term->at && known->kind == kind)
      return;
  const char *text = arena_format(planner->arena,
                                  missed ? "runs one VP at a time: %s; if VPs never meet here, "
                                           "say so with '#pragma dpc independent'"
                                         : "cut: %s",
                                  cause.text);
  VEC_PUSH(planner->arena, &planner->plan->remarks, (Remark){kind, cause.term->at, text});
}

// Only the VPs of a parallel sweep gather; any other step stores at once.
static void store_at_once(Effects *effects) {
  VEC_EACH (access, &effects->accesses)
    access->mode = access->mode == MODE_COMBINE ? MODE_WRITE : access->mode;
}

static Step *new_step(Planner *planner, StepKind kind, Term *term) {
  Step *step = ARENA_NEW(planner->arena, Step);
  *step = (Step){.kind = kind, .term = term};
  if (term && kind != STEP_SHIFT)
    step->effects = effects_of(planner->scope, term);
  store_at_once(&step->effects);
  return step;
}

static bool does_anything(const Step *sweep) {
  VEC_EACH (fragment, &sweep->fragments)
    if (fragment->term)
      return true;
  return false;
}

void planner_close_sweep(Planner *planner) {
  if (planner->sweep && does_anything(planner->sweep))
    VEC_PUSH(planner->arena, planner->steps, planner->sweep);
  if (planner->exit_due)
    VEC_PUSH(planner->arena, planner->steps, planner->exit_due);
  VEC_EACH (store, &planner->stores_due)
    VEC_PUSH(planner->arena, planner->steps, new_step(planner, STEP_MONO, *store));
  planner->sweep = planner->exit_due = NULL;
  planner->stores_due = (Terms){0};
}

Step *planner_add_step(Planner *planner, StepKind kind, Term *term) {
  planner_close_sweep(planner);
  Step *step = new_step(planner, kind, term);
  VEC_PUSH(planner->arena, planner->steps, step);
  return step;
}

Steps *planner_redirect(Planner *planner, Steps *steps) {
  planner_close_sweep(planner);
  Steps *previous = planner->steps;
  planner->steps = steps;
  planner->voted = NULL;
  return previous;
}

static bool has_action(const Term *term) {
  return term->kind == TERM_ASSIGN || term->kind == TERM_CALL || term_is_statement(term);
}

bool planner_is_local(const Planner *planner, const Term *term) {
  if (planner->program->lockstep && term_any(term, has_action))
    return false;
  Effects effects = effects_of(planner->scope, term);
  // Taken apart, only its stores must run everywhere. But a loop would then be cut in each round.
  bool is_worth_parting = planner->program->spreads && term->kind != TERM_LOOP &&
                          term->kind != TERM_SWITCH && !term_is_light(term);
  return !effects.cause.term &&
         !(is_worth_parting && cause_to_run_everywhere(planner->scope, term, &effects).term);
}

// Each VP gathers its contributions to `sum += x`, and the store follows the sweep.
static Variable *add_combination(Planner *planner, const char *op, CXType type, Variable *result) {
  // Subtracting adds the negative, so that an empty sum changes no zero's sign.
  op = strcmp(op, "-") == 0 ? "+" : op;
  Combination combination = {op, planner_temporary(planner, type, false), result, false, false};
  combination.part->hoisted = false;
  VEC_PUSH(planner->arena, &planner->sweep->combinations, combination);
  return combination.part;
}

static Term *gathering(Planner *planner, const Term *at, const char *op, Variable *part,
                       Term *value) {
  Term *term = term_of_assignment(planner->arena, planner_mention(planner, at, part), op, value);
  term->gathers = true;
  return term;
}

static void defer_store(Planner *planner, Term *store) {
  Term *target = term_child(store, 0), *value = term_child(store, 1);
  CXType type = value->used_as;
  const char *op = strcmp(store->op, "-") == 0 ? "+" : store->op;
  Variable *result = planner_temporary(planner, type, true);
  Variable *part = add_combination(planner, op, type, result);
  term_replace(planner->arena, store, gathering(planner, store, store->op, part, value));
  VEC_PUSH(planner->arena, &planner->stores_due,
           term_of_assignment(planner->arena, target, op, planner_mention(planner, store, result)));
}

static bool leaves(const Term *jump, const Term *fragment) {
  return jump->kind == TERM_RETURN || ((jump->kind == TERM_BREAK || jump->kind == TERM_CONTINUE) &&
                                       !term_contains(fragment, jump->target));
}

static Term *clearing(Planner *planner, const Term *at, Variable *mask) {
  Term *zero = planner_pattern(planner, at, mask->type, "0", NULL, NULL);
  return term_of_assignment(planner->arena, planner_mention(planner, at, mask), "", zero);
}

// The VP drops out of every mask up to the jump's target, and skips the rest of the fragment.
static void mask_jump(Planner *planner, Term *jump, int label) {
  Term *steps = term_new(planner->arena, TERM_STATEMENT, jump);
  if (jump->children.count) {
    Term *value = term_child(jump, 0);
    Variable *result = planner->plan->result;
    term_add(planner->arena, steps,
             result ? term_of_assignment(planner->arena, planner_mention(planner, jump, result), "",
                                         value)
                    : value);
  }
  for (const Frame *frame = planner->frame; frame; frame = frame->outer) {
    if (frame->mask)
      term_add(planner->arena, steps, clearing(planner, jump, frame->mask));
    if (jump->target &&
        jump->target == (jump->kind == TERM_BREAK ? frame->broken_by : frame->continued_by))
      break;
  }
  const char *pattern = "{";
  for (int index = 0; index < steps->children.count; index++)
    pattern = arena_format(planner->arena, "%s $%d;", pattern, index);
  steps->pattern = arena_format(planner->arena, "%s goto __dpc_end%d; }", pattern, label);
  term_replace(planner->arena, jump, steps);
  planner->voted = NULL;
}

static void append_fragment(Planner *planner, Step *sweep, Fragment fragment) {
  Terms terms = fragment.term ? term_list(planner->arena, fragment.term) : (Terms){0};
  VEC_EACH (term, &terms)
    if (leaves(*term, fragment.term)) {
      fragment.label = fragment.label ? fragment.label : planner->program->numbers++;
      mask_jump(planner, *term, fragment.label);
    } else if ((*term)->target && !term_contains(fragment.term, (*term)->target)) {
      (*term)->pattern = ";"; // `fallthrough`, in a switch that has been taken apart
    } else if (!sweep->ordered && (*term)->kind == TERM_ASSIGN &&
               store_is_deferred(planner->scope, *term)) {
      defer_store(planner, *term);
    }
  VEC_PUSH(planner->arena, &sweep->fragments, fragment);
}

static void add_effects_of_mask(const Planner *planner, Effects *effects) {
  const Variable *mask = planner->frame->mask;
  Effects reads = mask && mask->formula ? effects_of(planner->scope, mask->formula) : (Effects){0};
  effects_merge(planner->scope, effects, &reads);
}

// Leaves a sweep open that code with these effects may join.
static void open_sweep_for(Planner *planner, const Term *term, Effects *effects) {
  add_effects_of_mask(planner, effects);
  bool everywhere = cause_to_run_everywhere(planner->scope, term, effects).term;
  if (term && planner->sweep && planner->sweep->everywhere != everywhere &&
      does_anything(planner->sweep))
    planner_close_sweep(planner);
  if (planner->sweep) {
    Members renamed = {0};
    Cause cause = effects_meet(planner->scope, &planner->sweep->effects, effects, &renamed);
    planner_remark(planner, false, cause);
    if (cause.term || planner->program->lockstep)
      planner_close_sweep(planner);
    else
      effects_merge(planner->scope, &planner->sweep->effects, &(Effects){.renamed = renamed});
  }
  if (!planner->sweep)
    planner->sweep = new_step(planner, STEP_SWEEP, NULL);
  planner->sweep->everywhere |= everywhere;
  effects_merge(planner->scope, &planner->sweep->effects, effects);
}

static void add_under(Planner *planner, Variable *mask, Term *term, Variable *defined) {
  Effects effects = term ? effects_of(planner->scope, term) : (Effects){0};
  open_sweep_for(planner, term, &effects);
  append_fragment(planner, planner->sweep, (Fragment){term, mask, defined, 0});
}

void planner_add_fragment(Planner *planner, Term *term, Variable *defined) {
  add_under(planner, planner->frame->mask, term, defined);
}

void planner_add_unmasked(Planner *planner, Term *term, Variable *defined) {
  add_under(planner, NULL, term, defined);
}

static Variable *declare_mask(Planner *planner, Variable *within, const char *pattern, Term *first,
                              Term *second) {
  CXType flag = planner->program->flag_type;
  Term *value = planner_pattern(planner, first, flag, pattern, first, second);
  value = within ? planner_pattern(planner, first, flag, "$0 && $1",
                                   planner_mention(planner, first, within), value)
                 : planner_pattern(planner, first, flag, "!!$0", value, NULL);
  value->kind = within ? TERM_AND : TERM_OPERATION;
  Variable *mask = planner_temporary(planner, flag, false);
  mask->enclosing_mask = within;
  mask->formula = value;
  return mask;
}

Variable *planner_new_mask(Planner *planner, Variable *within, const char *pattern, Term *first,
                           Term *second) {
  Variable *mask = declare_mask(planner, within, pattern, first, second);
  Term *value = mask->formula;
  mask->formula = NULL;
  planner_add_unmasked(planner, planner_store(planner, mask, value), mask);
  return mask;
}

Variable *planner_new_formula(Planner *planner, Variable *within, const char *pattern, Term *test) {
  Variable *mask = declare_mask(planner, within, pattern, test, NULL);
  mask->hoisted = false;
  return mask;
}

void planner_add_ordered(Planner *planner, Term *term, Term *only) {
  Step *sweep = planner_add_step(planner, STEP_SWEEP, only);
  Effects effects = effects_of(planner->scope, term);
  effects.renamed = (Members){0};
  add_effects_of_mask(planner, &effects);
  effects_merge(planner->scope, &sweep->effects, &effects);
  store_at_once(&sweep->effects);
  sweep->ordered = true;
  append_fragment(planner, sweep, (Fragment){term, planner->frame->mask, NULL, 0});
}

Term *planner_reduce(Planner *planner, const char *op, CXType type, Term *value) {
  Variable *result = planner_temporary(planner, type, true);
  Term *mention = planner_mention(planner, value, result);
  Effects effects = effects_of(planner->scope, value);
  effects_add(planner->scope, &effects,
              (Access){.place = place_of(planner->scope, mention), MODE_COMBINE, mention});
  open_sweep_for(planner, value, &effects);
  Term *term = gathering(planner, value, op, add_combination(planner, op, type, result), value);
  append_fragment(planner, planner->sweep, (Fragment){term, planner->frame->mask, NULL, 0});
  return mention;
}

Term *planner_search(Planner *planner, const char *op, CXType type, Term *value) {
  Term *result = planner_reduce(planner, op, type, value);
  VEC_LAST(&planner->sweep->combinations).searches = true;
  return result;
}

Steps *planner_begin_vote(Planner *planner, const Term *at) {
  Variable *mask = planner->frame->mask;
  if (!mask)
    return NULL;
  if (planner->voted != mask) {
    CXType flag = planner->program->flag_type;
    Term *yes = planner_pattern(planner, at, flag, "1", NULL, NULL);
    planner->verdict = planner_search(planner, "|", flag, yes)->variable;
    planner->voted = mask;
  }
  planner_close_sweep(planner);
  if (!planner->verdict)
    return NULL;
  Step *step = planner_add_step(planner, STEP_IF, planner_mention(planner, at, planner->verdict));
  Steps *outer = planner_redirect(planner, &step->first);
  planner->voted = mask;
  planner->verdict = NULL;
  return outer;
}

void planner_end_vote(Planner *planner, Steps *outer) {
  if (!outer)
    return;
  Variable *still_voted = planner->verdict ? NULL : planner->voted;
  planner_redirect(planner, outer);
  planner->voted = still_voted;
  planner->verdict = VEC_LAST(outer)->term->variable;
}

// A step that the open sweep has nothing to do with goes before it, which leaves the sweep open.
void planner_add_mono(Planner *planner, Term *term) {
  const Term *target = term_child(term, 0);
  bool is_harmless =
      target->kind == TERM_VARIABLE && target->variable->lifted && term_is_safe(term);
  Steps *outer = is_harmless ? NULL : planner_begin_vote(planner, term);
  Step *step = new_step(planner, STEP_MONO, term);
  if (planner->exit_due ||
      (planner->sweep &&
       effects_interfere(planner->scope, &planner->sweep->effects, &step->effects)))
    planner_close_sweep(planner);
  VEC_PUSH(planner->arena, planner->steps, step);
  planner_end_vote(planner, outer);
}
