// Reductions and scans, in terms of the sweeps' combinations.
#include "frontend/dpc/planner.h"

#include <string.h>

static Term *first_with(Planner *planner, Term *condition) {
  CXType type = planner->program->long_type;
  Term *candidate = planner_pattern(planner, condition, type, "$0 ? $1 : __dpc_no_vp", condition,
                                    planner_id(planner, condition));
  Term *lowest = planner_search(planner, "<?", type, candidate);
  return planner_pattern(planner, condition, type, "$0 == __dpc_no_vp ? -1 : $0", lowest, NULL);
}

static Term *position_of_best(Planner *planner, const char *op, Term *value) {
  value->used_as = value->type;
  // Evaluating it twice is cheaper than a plane.
  if (!term_is_light(value))
    plan_value(planner, value);
  Term *best = planner_reduce(planner, op, value->type, term_copy(planner->arena, value));
  const char *wins =
      type_is_floating(value->type)
          ? "$1 != $1 || ($0 == $1 && !__builtin_signbit($0) == !__builtin_signbit($1))"
          : "$0 == $1";
  return first_with(
      planner, planner_pattern(planner, value, planner->program->flag_type, wins, value, best));
}

// Starts each thread's running total at the sum over the threads before it.
static void sum_earlier_shares(Planner *planner, Variable *total, Term *value) {
  Term *has_team = planner_pattern(planner, value, planner->program->flag_type,
                                   "__dpc_crew->threads > 1", NULL, NULL);
  Steps *outer = planner_redirect(planner, &planner_add_step(planner, STEP_IF, has_team)->first);
  Term *earlier = planner_reduce(planner, "+", total->type, value);
  VEC_LAST(&planner->sweep->combinations).stops_before_thread = true;
  planner_add_step(planner, STEP_MONO, planner_store(planner, total, earlier));
  planner_redirect(planner, outer);
  planner->plan->scans_in_shares = true;
}

static Term *scan(Planner *planner, const Term *term, Term *value) {
  Variable *total = planner_temporary(planner, term->type, true); // each thread has its own
  Variable *result = planner_temporary(planner, term->type, false);
  long long count;
  result->distinct = term_is_integer(value, &count) && count == 1;
  if (!term_is_light(value))
    plan_value(planner, value);
  planner_add_step(
      planner, STEP_MONO,
      planner_store(planner, total, planner_pattern(planner, term, term->type, "0", NULL, NULL)));
  // A member function cannot choose how its caller's team shares out the VPs.
  bool in_shares = type_is_integer(term->type) && !planner->plan->single_thread &&
                   !planner->plan->region->function && !planner->program->spreads;
  if (in_shares)
    sum_earlier_shares(planner, total, term_copy(planner->arena, value));
  Term *add = term_of_assignment(planner->arena, planner_mention(planner, term, total), "+", value);
  add->gathers = true;
  Term *both =
      planner_pattern(planner, term, term->type, "$0, $1",
                      planner_store(planner, result, planner_mention(planner, term, total)), add);
  both->kind = TERM_COMMA;
  planner_add_ordered(planner, both, NULL);
  VEC_LAST(planner->steps)->in_shares = in_shares;
  if (planner->program->spreads && type_is_integer(term->type) &&
      type_size(term->type) <= type_size(planner->program->long_type))
    VEC_LAST(planner->steps)->total = planner_mention(planner, term, total);
  return planner_mention(planner, term, result);
}

static Term *reduce(Planner *planner, const Term *term, Term *operand) {
  const char *op = term->op;
  CXType flag = planner->program->flag_type;
  if (term->kind == TERM_SCAN)
    return scan(planner, term, operand);
  if (is_any_word(op, "argmin argmax"))
    return position_of_best(planner, strcmp(op, "argmin") == 0 ? "<?" : ">?", operand);
  if (strcmp(op, "first") == 0)
    return first_with(planner, operand);
  if (!is_any_word(op, "any all count"))
    return planner_reduce(planner, op, term->type, operand);
  bool is_all = strcmp(op, "all") == 0;
  Term *truth = planner_pattern(planner, term, flag, is_all ? "!$0" : "!!$0", operand, NULL);
  if (strcmp(op, "count") == 0)
    return planner_reduce(planner, "+", term->type, truth);
  return planner_pattern(planner, term, term->type, is_all ? "!$0" : "!!$0",
                         planner_search(planner, "|", flag, truth), NULL);
}

void plan_reduction(Planner *planner, Term *term) {
  Term *operand = term_child(term, 0);
  plan_expression(planner, operand);
  planner_remark(planner, false, (Cause){term, "a reduction needs all VPs"});
  term_replace(planner->arena, term, reduce(planner, term, operand));
}
