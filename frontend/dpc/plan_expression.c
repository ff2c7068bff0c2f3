// Takes an expression apart in lockstep order: first all operands are read into temporaries, then
// the stores and calls follow from the inside out. A temporary that crosses no cut is a register.
#include "frontend/dpc/planner.h"

#include <string.h>

static bool is_action(const Term *term) {
  return term_may_store(term) || term->kind == TERM_REDUCTION || term->kind == TERM_SCAN;
}

static bool is_sequenced(const Term *term) {
  return term->kind >= TERM_AND && term->kind <= TERM_COMMA;
}

// No other VP, and no store in the same expression, can change it.
static bool is_settled(const Term *term) {
  switch (term->kind) {
  case TERM_VARIABLE:
    return term->variable->per_vp && !term->variable->address_taken;
  case TERM_THIS:
  case TERM_ID:
  case TERM_COORDINATE:
  case TERM_DOMAIN:
  case TERM_EXTENT:
    return true;
  default:
    return term->constant;
  }
}

// A pointer that is good only during the call that receives it.
static bool is_loan(const Term *term) {
  const Term *object = term_pointed_at(term);
  if (object && object->kind == TERM_VARIABLE)
    return object->variable->per_vp && object->variable->address_taken &&
           !object->variable->escapes;
  return object && (object->kind == TERM_MEMBER || term_is_compound_literal(object));
}

// clang fuses `a * b + c` only within one expression, so a product stays with its sum.
static bool is_fusable_product(const Term *term) {
  const Term *product = term;
  while (product->children.count == 1 &&
         (product->kind == TERM_CAST || term_is_op(product, TERM_OPERATION, "-") ||
          term_is_op(product, TERM_OPERATION, "+")))
    product = term_child(product, 0);
  const Term *sum = term->parent;
  while (sum && sum->children.count == 1 && (sum->kind == TERM_CAST || sum->op))
    sum = sum->parent;
  return term_is_op(product, TERM_OPERATION, "*") && !type_is_integer(product->type) && sum &&
         sum->op && is_any_word(sum->op, "+ -");
}

// Whether it has no value that a temporary could hold.
static bool must_stay(const Planner *planner, const Term *term) {
  if (term->node && (term->node->kind == CXCursor_InitListExpr || type_is_void(term->type)))
    return true;
  if (type_is_pointer(term->type) && term->kind != TERM_CALL && !term_is_lvalue(term) &&
      term_any(term, is_loan))
    return true;
  return program_domain(planner->program, term->type) || term->kind == TERM_NEIGHBOUR ||
         type_is_variably_modified(term->type) || is_fusable_product(term);
}

void planner_hold(Planner *planner, Term *term) {
  if (term->discarded || type_is_void(term->type)) {
    Term *nothing = planner_pattern(planner, term, term->type, "(void)0", NULL, NULL);
    nothing->constant = true;
    Term *effect = term_replace(planner->arena, term, nothing);
    if (term_any(effect, is_action))
      planner_add_fragment(planner, effect, NULL);
    return;
  }
  bool lifted = term_is_shared(term);
  Variable *variable = planner_temporary(planner, term->used_as, lifted);
  variable->value = planner_substitute(planner, term, variable);
  Term *store = term_of_assignment(planner->arena, planner_mention(planner, term, variable), "",
                                   variable->value);
  if (lifted)
    planner_add_mono(planner, store);
  else
    planner_add_fragment(planner, store, variable);
}

static void read_operand(Planner *planner, Term *term);
static void act(Planner *planner, Term *term);

static void read_address(Planner *planner, Term *lvalue) {
  VEC_EACH (child, &lvalue->children)
    if (child == lvalue->children.items && term_is_part(lvalue) && term_is_lvalue(*child))
      read_address(planner, *child);
    else
      read_operand(planner, *child);
}

static void read_operands(Planner *planner, Term *term) {
  if (term->kind == TERM_ASSIGN) {
    Term *value = term_child(term, 1);
    read_address(planner, term_child(term, 0));
    if (!type_is_array(term->type)) {
      read_operand(planner, value);
      return;
    }
    plan_expression(planner, value);
    value->used_as = value->type;
    planner_hold(planner, value);
  } else if (term->kind == TERM_ADDRESS || term_is_lvalue(term)) {
    read_address(planner, term->kind == TERM_ADDRESS ? term_child(term, 0) : term);
  } else if (is_sequenced(term)) {
    read_operand(planner, term_child(term, 0));
  } else if (term->kind != TERM_STATEMENTS && term->kind != TERM_MACHINE) {
    VEC_EACH (child, &term->children)
      read_operand(planner, *child);
  }
}

static void read_operand(Planner *planner, Term *term) {
  if (is_settled(term))
    return;
  if (term_any(term, term_may_store) || type_is_array(term->type) || must_stay(planner, term)) {
    read_operands(planner, term);
    return;
  }
  act(planner, term);
  if (!is_settled(term))
    planner_hold(planner, term);
}

// A temporary that the branches of a sequenced operator assign.
static Variable *new_result(Planner *planner, const Term *term) {
  if (term->discarded || type_is_void(term->type))
    return NULL;
  Variable *result = planner_temporary(planner, term->type, term_is_uniform(term));
  if (!result->lifted)
    planner_add_fragment(planner, NULL, result);
  return result;
}

static Term *yielding(Planner *planner, Variable *result, Term *value) {
  value->discarded = !result;
  return result ? term_of_assignment(planner->arena, planner_mention(planner, value, result), "",
                                     value)
                : value;
}

static void finish(Planner *planner, Term *term, Variable *result) {
  if (result) {
    planner_substitute(planner, term, result);
    return;
  }
  term->children = (Terms){0};
  term->kind = TERM_OPERATION;
  term->discarded = true;
  planner_hold(planner, term);
}

static Term *truth(Planner *planner, const Term *at, const char *pattern, Term *operand) {
  return planner_pattern(planner, at, at->type, pattern, operand, NULL);
}

static void plan_sequence(Planner *planner, Term *term) {
  Variable *result = new_result(planner, term);
  Term *first = term_child(term, 0), *second = term_child(term, 1);
  if (term->kind == TERM_COMMA) {
    plan_statement(planner, first);
    plan_statement(planner, yielding(planner, result, second));
  } else if (term->kind == TERM_CHOICE) {
    if (term->children.count == 2) {
      plan_value(planner, first);
      second = term_copy(planner->arena, first);
    }
    plan_branches(planner, first, yielding(planner, result, second),
                  yielding(planner, result, VEC_LAST(&term->children)));
  } else {
    Term *rest = yielding(planner, result, result ? truth(planner, term, "!!$0", second) : second);
    Term *known = truth(planner, term, term->kind == TERM_AND ? "0" : "1", NULL);
    known = result ? yielding(planner, result, known) : NULL;
    plan_branches(planner, first, term->kind == TERM_AND ? rest : known,
                  term->kind == TERM_AND ? known : rest);
  }
  finish(planner, term, result);
}

static void plan_statements(Planner *planner, Term *term) {
  Variable *result = new_result(planner, term);
  Term *body = term_child(term, 0);
  if (result) {
    Term *last = VEC_LAST(&body->children);
    Term *store = yielding(planner, result, term_child(last, 0));
    last->children = (Terms){0};
    last->pattern = "$0;";
    term_add(planner->arena, last, store);
  }
  plan_statement(planner, body);
  finish(planner, term, result);
}

// Carries out the actions in a term whose other operands have been read.
static void act(Planner *planner, Term *term) {
  if (!term_any(term, is_action))
    return;
  bool holds_value =
      !type_is_array(term->type) && !term_is_lvalue(term) && !must_stay(planner, term);
  bool is_needed_shared = !term->discarded && term_is_uniform(term);
  if ((holds_value || term->discarded) && !is_needed_shared && planner_is_local(planner, term)) {
    planner_hold(planner, term);
  } else if (is_sequenced(term)) {
    plan_sequence(planner, term);
  } else if (term->kind == TERM_STATEMENTS) {
    plan_statements(planner, term);
  } else if (term->kind == TERM_REDUCTION || term->kind == TERM_SCAN) {
    plan_reduction(planner, term);
  } else {
    VEC_EACH (child, &term->children)
      act(planner, *child);
    if (term->kind == TERM_ASSIGN)
      plan_store(planner, term);
    else if (term_may_store(term))
      plan_call(planner, term);
  }
}

// Reading operands first pays when they are much work, which an ordered sweep would not share out.
static bool can_read_late(Planner *planner, const Term *term) {
  if (planner->program->lockstep || (term->kind != TERM_ASSIGN && term->kind != TERM_CALL))
    return false;
  bool is_light = true;
  VEC_EACH (child, &term->children) {
    if (term_any(*child, is_action))
      return false;
    is_light &= term_is_light(*child);
  }
  StoreKind kind = term->kind == TERM_ASSIGN ? store_kind(planner->scope, term) : STORE_ORDERED;
  if (kind != STORE_PARALLEL && kind != STORE_ORDERED)
    return true;
  Effects operands = effects_of_operands(planner->scope, term);
  Effects own = {0};
  if (term->kind == TERM_CALL)
    own = effects_of_callee(planner->scope, term);
  else
    effects_add(planner->scope, &own,
                (Access){.place = place_of(planner->scope, term_child(term, 0)), MODE_WRITE, term});
  return kind == STORE_ORDERED && is_light && !effects_interfere(planner->scope, &operands, &own);
}

void plan_expression(Planner *planner, Term *term) {
  if (term_any(term, term_may_store) && !can_read_late(planner, term) &&
      !(planner_is_local(planner, term) && (term->discarded || !term_is_uniform(term))))
    read_operands(planner, term);
  act(planner, term);
}

void plan_value(Planner *planner, Term *term) {
  plan_expression(planner, term);
  if (!is_settled(term) && !type_is_void(term->type))
    planner_hold(planner, term);
}
