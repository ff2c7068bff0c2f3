// Integer arithmetic on a VP's position, such as `dpc_index(0) > k`, is computed again in each
// sweep. That is cheaper than a plane, and keeps its meaning in view.
#include "frontend/dpc/planner.h"

static bool changes_within(const Variable *variable, const Term *scope) {
  return variable_is_stored_within(variable, scope) || !variable->node || !variable->automatic ||
         variable->address_taken;
}

// Whether it keeps its value throughout `scope`.
static bool is_positional(const Term *term, const Term *scope) {
  if (!type_is_integer(term->type))
    return false;
  if (term->constant || term->kind == TERM_ID || term->kind == TERM_COORDINATE ||
      term->kind == TERM_EXTENT)
    return true;
  if (term->kind == TERM_VARIABLE)
    return term_is_shared(term) && !changes_within(term->variable, scope);
  VEC_EACH (child, &term->children)
    if (!is_positional(*child, scope))
      return false;
  return term->kind == TERM_CAST || term->kind == TERM_AND || term->kind == TERM_OR ||
         (term->kind == TERM_OPERATION && term->op && !is_any_word(term->op, "/ %"));
}

// A copy of the term must mean the same in an inner scope.
static bool may_be_hidden(const Planner *planner, Term *value) {
  Terms terms = term_list(planner->arena, value);
  VEC_EACH (term, &terms)
    VEC_EACH (inner, &planner->plan->region->variables)
      if ((*term)->node && (*term)->node->kind == CXCursor_DeclRefExpr &&
          (*term)->variable != *inner &&
          tokens_is(planner->program->tokens, (*term)->at, (*inner)->name))
        return true;
  return false;
}

bool plan_by_value(Planner *planner, Variable *variable) {
  Term *value = variable_value(variable);
  if (planner->program->lockstep || !value || variable->uniform || !variable->per_vp ||
      !type_is_integer(variable->type) || !term_is_light(value))
    return false;
  Term rest = {.first = value->last + 1, .last = variable->scope->last};
  if (!is_positional(value, &rest) || may_be_hidden(planner, value))
    return false;
  const char *pattern = arena_format(planner->arena, "(%s)$0",
                                     type_spelling(&planner->program->tree, variable->type));
  VEC_EACH (reference, &variable->references) {
    Term *cast = planner_pattern(planner, *reference, variable->type, pattern,
                                 term_copy(planner->arena, value), NULL);
    cast->kind = TERM_CAST;
    term_replace(planner->arena, *reference, cast);
  }
  return true;
}

static bool is_jump(const Term *term) {
  return term->kind == TERM_BREAK || term->kind == TERM_CONTINUE || term->kind == TERM_RETURN;
}

bool planner_can_recompute_test(const Planner *planner, const Term *branch) {
  const Variable *active = planner->frame->mask;
  return !planner->program->lockstep && (!active || active->formula) &&
         !term_is_uniform(branch->condition) && is_positional(branch->condition, branch) &&
         !term_any(branch, is_jump);
}
