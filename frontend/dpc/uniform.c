#include "frontend/dpc/uniform.h"

#include <string.h>

static bool is_same(const Term *term, bool as_it_stands) {
  if (term->constant)
    return true;
  if (clang_isVolatileQualifiedType(term->type) || term_is_compound_literal(term))
    return false;
  switch (term->kind) {
  case TERM_VARIABLE:
    return !term->variable->per_vp ||
           (as_it_stands ? term->variable->lifted : term->variable->uniform);
  case TERM_THIS:
  case TERM_ID:
  case TERM_COORDINATE:
  case TERM_NEIGHBOUR:
  case TERM_RANDOM:
  case TERM_SCAN:
  case TERM_MACHINE:
  case TERM_STATEMENTS:
    return false;
  case TERM_REDUCTION:
    return !as_it_stands;
  case TERM_ASSIGN:
    return !as_it_stands && is_same(term_child(term, 0), false);
  case TERM_CALL:
    if (!term->function || term->function->kind != FUNCTION_MATH)
      return !as_it_stands && term->function && term->function->mono_result;
    break;
  default:
    break;
  }
  VEC_EACH (child, &term->children)
    if (!is_same(*child, as_it_stands))
      return false;
  return true;
}

bool term_is_uniform(const Term *term) { return is_same(term, false); }
bool term_is_shared(const Term *term) { return is_same(term, true); }

static bool may_trap(const Term *term) {
  long long divisor;
  if (term->constant)
    return false;
  if (term->op && is_any_word(term->op, "/ %") && type_is_integer(term->type))
    return !term_is_integer(term_child(term, 1), &divisor) || divisor <= 0;
  return term->kind == TERM_INDEX || term->kind == TERM_DEREFERENCE || term->kind == TERM_MEMBER ||
         (term->kind == TERM_FIELD && type_is_pointer(term_child(term, 0)->type));
}

bool term_is_safe(const Term *term) { return !term_any(term, may_trap); }

static bool runs_uniformly(const Term *term, const Term *scope);

static bool has_divergent_jump(const Term *loop, bool breaks_too) {
  VEC_EACH (jump, &loop->jumps)
    if ((breaks_too || (*jump)->kind == TERM_CONTINUE) && !runs_uniformly(*jump, loop->body))
      return true;
  return false;
}

bool loop_diverges(const Term *loop) {
  return (loop->condition && !term_is_uniform(loop->condition)) || has_divergent_jump(loop, true);
}

// Whether the VPs that are still in `scope` all run the term, or none does.
static bool runs_uniformly(const Term *term, const Term *scope) {
  for (const Term *parent; term != scope && (parent = term->parent); term = parent) {
    bool is_first = term == term_child(parent, 0);
    switch (parent->kind) {
    case TERM_IF:
    case TERM_AND:
    case TERM_OR:
    case TERM_CHOICE:
      if (!is_first && !term_is_uniform(term_child(parent, 0)))
        return false;
      break;
    case TERM_SWITCH:
      if (!is_first)
        return false;
      break;
    case TERM_LOOP:
      if (parent == scope ? term == parent->body && has_divergent_jump(parent, false)
                          : term != parent->start && loop_diverges(parent))
        return false;
      break;
    default:
      break;
    }
  }
  return true;
}

static bool stays_uniform(const Variable *variable) {
  VEC_EACH (store, &variable->stores)
    if (!term_is_uniform(VEC_LAST(&(*store)->children)) || !runs_uniformly(*store, variable->scope))
      return false;
  return true;
}

void region_spread_varying(Region *region) {
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (variable, &region->variables)
      if ((*variable)->uniform && !stays_uniform(*variable)) {
        (*variable)->uniform = false;
        changed = true;
      }
  }
}

static bool may_be_uniform(const Variable *variable) {
  VEC_EACH (store, &variable->stores)
    if ((variable->mono && VEC_LAST(&(*store)->children)->poly) ||
        ((*store)->kind == TERM_ASSIGN && term_child(*store, 0)->kind != TERM_VARIABLE))
      return false;
  return type_is_scalar(variable->type) && !variable->address_taken &&
         !clang_isVolatileQualifiedType(variable->type) && (variable->mono || !variable->parameter);
}

void region_infer_uniform(Region *region) {
  for (int round = 0; round < 2; round++) {
    VEC_EACH (entry, &region->variables) {
      Variable *variable = *entry;
      variable->uniform = (round == 0 || variable->per_vp) && may_be_uniform(variable);
      variable->per_vp |= variable->uniform;
    }
    region_spread_varying(region);
    VEC_EACH (variable, &region->variables)
      if ((*variable)->mono && (*variable)->node && !(*variable)->uniform)
        (*variable)->per_vp = false;
  }
}
