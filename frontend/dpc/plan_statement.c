// Statements in which VPs meet are taken apart. A branch or loop that is the same for all VPs
// becomes a step; any other narrows a mask, which the fragments inside it test.
#include "frontend/dpc/planner.h"

#include <string.h>

static Term *flag_pattern(Planner *planner, const Term *at, const char *pattern, Term *operand) {
  return planner_pattern(planner, at, planner->program->flag_type, pattern, operand, NULL);
}

static void plan_within(Planner *planner, Frame frame, Term *statement) {
  frame.outer = planner->frame;
  planner->frame = &frame;
  if (statement)
    plan_statement(planner, statement);
  planner->frame = frame.outer;
}

static void plan_into(Planner *planner, Steps *steps, Term *statement) {
  Steps *outer = planner_redirect(planner, steps);
  if (statement)
    plan_statement(planner, statement);
  planner_redirect(planner, outer);
}

static void hoist(Planner *planner, Variable *variable, const Term *at) {
  variable->hoisted = true;
  variable->lifted = variable->uniform;
  if (!type_spelling(&planner->program->tree, variable->type))
    term_error(planner->program, at,
               "VPs meet in the scope of '%s', so its type needs a name; if that has variable "
               "sizes, write them out in a poly declaration",
               variable->name);
}

// A compound literal that a variable may point at must live as long, so it becomes a variable too.
static void name_literals(Planner *planner, Term *term, bool is_conditional) {
  if (term->kind >= TERM_AND && !type_is_pointer(term->type))
    return;
  VEC_EACH (child, &term->children)
    name_literals(planner, *child,
                  is_conditional || (term->kind >= TERM_AND && term->kind != TERM_CALL));
  const Term *parent = term->parent;
  bool decays = type_is_array(term->type) && !type_equal(term->type, parent->type);
  if (!term_is_compound_literal(term) || !(decays || parent->kind == TERM_ADDRESS))
    return;
  if (is_conditional && (!term_is_safe(term) || term_any(term, term_has_effect)))
    term_error(planner->program, term,
               "this compound literal must outlive a cut, so give the object a name");
  Variable *object = planner_temporary(planner, term->type, false);
  object->address_taken = object->escapes = true;
  planner_add_fragment(planner, NULL, object);
  plan_statement(planner,
                 planner_store(planner, object, planner_substitute(planner, term, object)));
}

static Term *initial_value(Planner *planner, Term *definition) {
  const Variable *variable = definition->variable;
  if (!definition->children.count)
    return NULL;
  Term *value = term_child(definition, 0);
  bool is_list = value->node && value->node->kind == CXCursor_InitListExpr;
  if (is_list || type_is_array(variable->type)) {
    const char *type = type_spelling(&planner->program->tree, variable->type);
    const char *pattern = is_list ? "(%s)$$0" : "(%s){$$0}";
    value = planner_pattern(planner, value, variable->type,
                            arena_format(planner->arena, pattern, type), value, NULL);
  }
  return value;
}

static void plan_definition(Planner *planner, Term *definition) {
  Variable *variable = definition->variable;
  if (plan_by_value(planner, variable))
    return;
  Term *value = plan_variable_length(planner, definition);
  hoist(planner, variable, definition);
  if (variable->per_vp && !variable->lifted)
    planner_add_fragment(planner, NULL, variable);
  if (value || (value = initial_value(planner, definition)))
    plan_statement(planner, planner_store(planner, variable, value));
}

static bool declares_more(const Term *declaration) {
  VEC_EACH (child, &declaration->node->children)
    if ((*child)->kind != CXCursor_VarDecl ||
        clang_Cursor_hasVarDeclGlobalStorage((*child)->cursor) == 1)
      return true;
  return false;
}

static void plan_declaration(Planner *planner, Term *declaration) {
  if (declares_more(declaration))
    VEC_PUSH(planner->arena, &planner->plan->declarations, declaration);
  VEC_EACH (child, &declaration->children)
    if ((*child)->kind == TERM_DEFINITION && (*child)->variable->automatic)
      plan_definition(planner, *child);
}

static bool plan_by_position(Planner *planner, const Term *statement) {
  Variable *active = planner->frame->mask;
  Term *test = statement->condition;
  if (!planner_can_recompute_test(planner, statement))
    return false;
  plan_within(planner, (Frame){.mask = planner_new_formula(planner, active, "$0", test)},
              statement->body);
  plan_within(planner, (Frame){.mask = planner_new_formula(planner, active, "!$0", test)},
              statement->otherwise);
  return true;
}

void plan_branches(Planner *planner, Term *condition, Term *yes, Term *no) {
  bool is_uniform = term_is_uniform(condition);
  plan_expression(planner, condition);
  if (is_uniform) {
    Steps *outer = term_is_safe(condition) ? NULL : planner_begin_vote(planner, condition);
    Step *step = planner_add_step(planner, STEP_IF, condition);
    plan_into(planner, &step->first, yes);
    plan_into(planner, &step->second, no);
    planner_end_vote(planner, outer);
    return;
  }
  Variable *active = planner->frame->mask;
  Variable *taken = planner_new_mask(planner, active, "$0", condition, NULL);
  Variable *other = no ? planner_new_mask(planner, active, "!$0",
                                          planner_mention(planner, condition, taken), NULL)
                       : NULL;
  plan_within(planner, (Frame){.mask = taken}, yes);
  plan_within(planner, (Frame){.mask = other}, no);
}

static bool needs_team(const Term *term) {
  return term->kind == TERM_REDUCTION || term->kind == TERM_SCAN || term->kind == TERM_RETURN ||
         term_calls_member_function(term) ||
         (term->kind == TERM_DEFINITION && !term->variable->per_vp) ||
         (term->kind == TERM_ASSIGN &&
          (type_is_array(term->type) || (term->op[0] && term->poly && !term_child(term, 0)->poly)));
}

// One VP meets no other, so `if (ID == k) …` is serial code.
static bool plan_single_vp(Planner *planner, Term *statement) {
  const Term *test = statement->condition;
  if (planner->program->lockstep || statement->otherwise ||
      !term_is_op(test, TERM_OPERATION, "==") || term_any(statement, needs_team))
    return false;
  int side = term_resolved(term_child(test, 0))->kind == TERM_ID;
  Term *id = term_child(test, side);
  if (term_resolved(term_child(test, !side))->kind != TERM_ID || !type_is_integer(id->type) ||
      !term_is_shared(id) || !term_is_safe(id))
    return false;
  planner_remark(planner, false, (Cause){statement, "one VP runs this alone"});
  planner_add_ordered(planner, statement, term_copy(planner->arena, id));
  return true;
}

static void leave_unless(Planner *planner, Term *condition) {
  if (!condition)
    return;
  plan_expression(planner, condition);
  Step *test = planner_add_step(planner, STEP_IF, condition);
  Steps *outer = planner_redirect(planner, &test->second);
  planner_add_step(planner, STEP_BREAK, NULL);
  planner_redirect(planner, outer);
}

static void plan_loop_in_step(Planner *planner, Term *loop) {
  Steps *before_vote = planner_begin_vote(planner, loop);
  Step *step = planner_add_step(planner, STEP_LOOP, NULL);
  step->label = planner->program->numbers++;
  step->at = loop->at;
  loop->in_step = true;
  Steps *outer = planner_redirect(planner, &step->first);
  if (!loop->tests_last)
    leave_unless(planner, loop->condition);
  planner->voted = planner->frame->mask;
  planner->verdict = NULL;
  plan_within(planner, (Frame){planner->frame->mask, .label = step->label}, loop->body);
  planner_redirect(planner, &step->second);
  if (loop->step)
    plan_statement(planner, loop->step);
  if (loop->tests_last)
    leave_unless(planner, loop->condition);
  planner_redirect(planner, outer);
  planner_end_vote(planner, before_vote);
}

static void narrow(Planner *planner, Term *condition) {
  if (!condition)
    return;
  plan_expression(planner, condition);
  planner_add_fragment(planner,
                       planner_store(planner, planner->frame->mask,
                                     flag_pattern(planner, condition, "!!$0", condition)),
                       NULL);
  planner->voted = NULL;
}

// The vote shares a sweep with the start of the body, which does nothing if no VP is left.
static void leave_when_empty(Planner *planner, const Term *loop) {
  Term *any = planner_reduce(planner, "|", planner->program->flag_type,
                             flag_pattern(planner, loop, "1", NULL));
  Step *test = ARENA_NEW(planner->arena, Step), *leave = ARENA_NEW(planner->arena, Step);
  *test = (Step){.kind = STEP_IF, .term = any};
  leave->kind = STEP_BREAK;
  VEC_PUSH(planner->arena, &test->second, leave);
  planner->exit_due = test;
  planner->voted = planner->frame->mask;
  planner->verdict = NULL;
}

static bool has_continue(const Term *loop) {
  VEC_EACH (jump, &loop->jumps)
    if ((*jump)->kind == TERM_CONTINUE)
      return true;
  return false;
}

static Variable *copy_of_mask(Planner *planner, const Term *at) {
  return planner_new_mask(planner, planner->frame->mask, "$0", flag_pattern(planner, at, "1", NULL),
                          NULL);
}

static void plan_masked_loop(Planner *planner, Term *loop) {
  Frame frame = {copy_of_mask(planner, loop), .broken_by = loop, .outer = planner->frame};
  Step *step = planner_add_step(planner, STEP_LOOP, NULL);
  Steps *outer = planner_redirect(planner, &step->first);
  planner->frame = &frame;
  if (!loop->tests_last)
    narrow(planner, loop->condition);
  leave_when_empty(planner, loop);
  Variable *round = has_continue(loop) ? copy_of_mask(planner, loop) : frame.mask;
  plan_within(planner, (Frame){round, .continued_by = loop}, loop->body);
  if (loop->step)
    plan_statement(planner, loop->step);
  if (loop->tests_last)
    narrow(planner, loop->condition);
  planner->frame = frame.outer;
  planner_redirect(planner, outer);
}

static bool is_return(const Term *term) { return term->kind == TERM_RETURN; }

static void plan_loop(Planner *planner, Term *loop) {
  bool is_masked = loop_diverges(loop) || term_any(loop, is_return);
  VEC_EACH (counter, &loop->counters)
    hoist(planner, *counter, loop);
  if (loop->start)
    plan_statement(planner, loop->start);
  planner->loop_depth++;
  (is_masked ? plan_masked_loop : plan_loop_in_step)(planner, loop);
  planner->loop_depth--;
}

static Terms case_labels(Planner *planner, const Term *statement, const Terms *body) {
  Terms labels = {0};
  VEC_EACH (part, body)
    for (Term *label = *part; label->kind == TERM_CASE; label = label->body)
      VEC_PUSH(planner->arena, &labels, label);
  Terms all = term_list(planner->arena, statement->body);
  int count = 0;
  VEC_EACH (term, &all) {
    const Term *owner = (*term)->kind == TERM_CASE ? *term : NULL;
    while (owner && owner->kind != TERM_SWITCH)
      owner = owner->parent;
    count += owner == statement;
  }
  if (count != labels.count)
    term_error(planner->program, statement,
               "VPs meet in this switch, so its labels must stand directly in its body");
  return labels;
}

// Gives each active VP the number of its label, from 1, and any other 0.
static Variable *choose_case(Planner *planner, Term *statement, const Terms *labels) {
  Variable *choice = planner_temporary(planner, planner->program->long_type, false);
  planner_add_unmasked(
      planner, planner_store(planner, choice, flag_pattern(planner, statement, "0", NULL)), choice);
  plan_expression(planner, statement->condition);
  Term *test = term_new(planner->arena, TERM_STATEMENT, statement);
  term_add(planner->arena, test, statement->condition);
  const char *pattern = "switch ($0) {";
  VEC_EACH (entry, labels) {
    static const char *const heads[] = {"default:", "case $%d:", "case $%d ... $%d:"};
    int first = test->children.count, values = (*entry)->children.count - 1;
    for (int index = 0; index < values; index++)
      term_add(planner->arena, test, term_child(*entry, index));
    const char *number = arena_format(planner->arena, "%d", (int)(entry - labels->items) + 1);
    term_add(planner->arena, test,
             planner_store(planner, choice, flag_pattern(planner, *entry, number, NULL)));
    pattern =
        arena_format(planner->arena, "%s %s $%d; break;", pattern,
                     arena_format(planner->arena, heads[values], first, first + 1), first + values);
  }
  test->pattern = arena_format(planner->arena, "%s }", pattern);
  planner_add_fragment(planner, test, NULL);
  return choice;
}

static void plan_switch(Planner *planner, Term *statement) {
  Terms body = statement->body->kind == TERM_COMPOUND ? statement->body->children
                                                      : (Terms){&statement->body, 1, 1};
  Terms labels = case_labels(planner, statement, &body);
  Variable *choice = choose_case(planner, statement, &labels);
  Variable *mask = planner_new_mask(planner, NULL, "0", statement->condition, NULL);
  int number = 0;
  VEC_EACH (entry, &body) {
    Term *part = *entry;
    for (; part->kind == TERM_CASE; part = part->body) {
      const char *pattern = arena_format(planner->arena, "$0 || $1 == %d", ++number);
      mask = planner_new_mask(planner, NULL, pattern, planner_mention(planner, part, mask),
                              planner_mention(planner, part, choice));
      mask->enclosing_mask = planner->frame->mask;
    }
    plan_within(planner, (Frame){mask, .broken_by = statement}, part);
  }
}

static void plan_jump(Planner *planner, Term *jump) {
  if (jump->target && jump->target->in_step) {
    const Frame *frame = planner->frame;
    while (!frame->label)
      frame = frame->outer;
    planner_add_step(planner, jump->kind == TERM_BREAK ? STEP_BREAK : STEP_CONTINUE, NULL)->label =
        frame->label;
    return;
  }
  if (jump->children.count) {
    Term *value = VEC_POP(&jump->children);
    value->discarded = !planner->plan->result;
    plan_statement(planner,
                   value->discarded ? value : planner_store(planner, planner->plan->result, value));
  }
  planner_add_fragment(planner, jump, NULL);
}

static void watch_independence(Planner *planner, const Term *at, const char *call) {
  if (planner->program->lockstep && at->independent && at->pattern && !strcmp(at->pattern, "$0"))
    planner_add_step(planner, STEP_MONO, flag_pattern(planner, at, call, NULL));
}

static bool stays_whole(Planner *planner, const Term *statement) {
  if (statement->kind == TERM_DECLARATION ||
      (statement->kind == TERM_RETURN && statement->children.count))
    return false;
  const Function *function = planner->plan->region->function;
  return planner_is_local(planner, statement) &&
         !(function && function->mono_result && term_any(statement, is_return));
}

void plan_statement(Planner *planner, Term *statement) {
  const Term *inner = statement->kind == TERM_STATEMENT && statement->children.count == 1
                          ? term_child(statement, 0)
                          : statement;
  if (planner->program->translation->failed || plan_shift(planner, (Term *)inner))
    return;
  if (inner->kind == TERM_ASSIGN && !type_is_real(inner->type))
    name_literals(planner, term_child(inner, 1), false);
  if (stays_whole(planner, statement)) {
    planner_add_fragment(planner, statement, NULL);
    return;
  }
  switch (statement->kind) {
  case TERM_DECLARATION:
    plan_declaration(planner, statement);
    break;
  case TERM_IF:
    if (!plan_single_vp(planner, statement) && !plan_by_position(planner, statement))
      plan_branches(planner, statement->condition, statement->body, statement->otherwise);
    break;
  case TERM_LOOP:
    planner_remark(planner, false, effects_of(planner->scope, statement).cause);
    plan_loop(planner, statement);
    break;
  case TERM_SWITCH:
    plan_switch(planner, statement);
    break;
  case TERM_BREAK:
  case TERM_CONTINUE:
  case TERM_RETURN:
    plan_jump(planner, statement);
    break;
  case TERM_STATEMENT:
  case TERM_COMPOUND:
    watch_independence(planner, statement, "__dpc_begin_independent()");
    VEC_EACH (child, &statement->children)
      plan_statement(planner, *child);
    watch_independence(planner, statement, "__dpc_end_independent()");
    break;
  default:
    plan_expression(planner, statement);
  }
}

void plan_parameters(Planner *planner) {
  Region *region = planner->plan->region;
  VEC_EACH (entry, &region->parameters) {
    Variable *parameter = *entry;
    hoist(planner, parameter, region->body);
    const char *pattern = arena_format(planner->arena, "__dpc_argument%d%s", parameter->parameter,
                                       parameter->mono ? "" : "[$0]");
    Term *value = planner_pattern(planner, region->body, parameter->type, pattern,
                                  parameter->mono ? NULL : planner_id(planner, region->body), NULL);
    Term *store = planner_store(planner, parameter, value);
    if (parameter->per_vp && !parameter->lifted)
      planner_add_unmasked(planner, store, parameter);
    else
      planner_add_step(planner, STEP_MONO, store);
  }
}
