#include "frontend/dpc/term.h"

#include "frontend/dpc/program.h"

#include <string.h>

bool term_is_op(const Term *term, TermKind kind, const char *op) {
  return term->kind == kind && term->op && strcmp(term->op, op) == 0;
}

bool term_is_integer(const Term *term, long long *value) {
  *value = term->value;
  return term->constant && type_is_integer(term->type);
}

bool term_contains(const Term *outer, const Term *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner;
}

bool term_any(const Term *term, bool (*test)(const Term *)) {
  if (test(term))
    return true;
  VEC_EACH (child, &term->children)
    if (term_any(*child, test))
      return true;
  return false;
}

static void add_all(Arena *arena, Terms *list, Term *term) {
  VEC_PUSH(arena, list, term);
  VEC_EACH (child, &term->children)
    add_all(arena, list, *child);
}

Terms term_list(Arena *arena, Term *term) {
  Terms list = {0};
  add_all(arena, &list, term);
  return list;
}

bool term_is_part(const Term *term) {
  return (term->kind == TERM_FIELD || term->kind == TERM_INDEX) &&
         !type_is_pointer(term_child(term, 0)->type);
}

Term *term_whole(const Term *lvalue) {
  while (term_is_part(lvalue))
    lvalue = term_child(lvalue, 0);
  return (Term *)lvalue;
}

bool term_is_lvalue(const Term *term) {
  TermKind kind = term_whole(term)->kind;
  return kind == TERM_VARIABLE || kind == TERM_MEMBER || kind == TERM_FIELD || kind == TERM_INDEX ||
         kind == TERM_DEREFERENCE;
}

bool term_has_effect(const Term *term) {
  return term->kind == TERM_ASSIGN || term->kind == TERM_CALL || term->kind == TERM_MACHINE;
}

bool term_is_constant_neighbour(const Term *vp) {
  VEC_EACH (offset, &vp->children)
    if (!(*offset)->constant)
      return false;
  return vp->kind == TERM_NEIGHBOUR;
}

bool term_calls_member_function(const Term *term) {
  return term->kind == TERM_CALL && term->function && term->function->kind == FUNCTION_MEMBER;
}

Term *term_pointed_at(const Term *term) {
  return term->kind == TERM_ADDRESS  ? term_whole(term_child(term, 0))
         : type_is_array(term->type) ? term_whole(term)
                                     : NULL;
}

bool term_may_act_by_call(const Term *term) {
  return term->kind == TERM_CALL && !(term->function && term->function->kind == FUNCTION_MATH);
}

bool term_may_store(const Term *term) {
  return term_may_act_by_call(term) || term->kind == TERM_ASSIGN || term->kind == TERM_MACHINE ||
         term->kind == TERM_STATEMENTS;
}

bool term_is_compound_literal(const Term *term) {
  return term->node && term->node->kind == CXCursor_CompoundLiteralExpr;
}

const char *term_key(Arena *arena, const Term *term) {
  long long value;
  if (term_is_integer(term, &value))
    return arena_format(arena, "%lld", value);
  if (term->kind == TERM_VARIABLE)
    return arena_format(arena, "v%d", term->variable->number);
  // A leaf that is none of ours is known only by where it stands.
  if (term->kind == TERM_OPERATION && !term->op)
    return arena_format(arena, "@%p", (const void *)term);
  const char *key = arena_format(arena, "(%d %s %lld %p %p %p %p", term->kind,
                                 term->op ? term->op : "", term->value, (void *)term->member,
                                 (void *)term->domain, (void *)term->function, term->type.data[0]);
  VEC_EACH (child, &term->children)
    key = arena_format(arena, "%s %s", key, term_key(arena, *child));
  return arena_format(arena, "%s)", key);
}

void term_add(Arena *arena, Term *parent, Term *child) {
  VEC_PUSH(arena, &parent->children, child);
  child->parent = parent;
  parent->poly |= child->poly;
}

Term *term_new(Arena *arena, TermKind kind, const Term *like) {
  Term *term = ARENA_NEW(arena, Term);
  *term = (Term){.kind = kind,
                 .first = like->at,
                 .last = like->at - 1,
                 .at = like->at,
                 .independent = like->independent};
  return term;
}

Term *term_of_pattern(Arena *arena, const Term *like, CXType type, const char *pattern, Term *first,
                      Term *second) {
  Term *term = term_new(arena, TERM_OPERATION, like);
  term->type = term->used_as = type;
  term->pattern = pattern;
  if (first)
    term_add(arena, term, first);
  if (second)
    term_add(arena, term, second);
  return term;
}

Term *term_of_variable(Arena *arena, const Term *like, Variable *variable) {
  Term *term = term_new(arena, TERM_VARIABLE, like);
  term->variable = variable;
  term->type = term->used_as = variable->type;
  term->poly = !variable->mono;
  return term;
}

Term *term_of_assignment(Arena *arena, Term *target, const char *op, Term *value) {
  Term *term = term_of_pattern(arena, target, target->type, arena_format(arena, "$0 %s= $1", op),
                               target, value);
  term->kind = TERM_ASSIGN;
  term->op = op;
  term->discarded = true;
  return term;
}

Term *term_copy(Arena *arena, const Term *term) {
  Term *copy = ARENA_NEW(arena, Term);
  *copy = *term;
  copy->parent = NULL;
  copy->children = (Terms){0};
  VEC_EACH (child, &term->children)
    term_add(arena, copy, term_copy(arena, *child));
  copy->poly = term->poly;
  return copy;
}

static void adopt_children(Term *term) {
  VEC_EACH (child, &term->children)
    (*child)->parent = term;
}

static void follow_store(const Term *from, Term *to) {
  const Term *whole = term_whole(term_child(to, 0));
  if (whole->kind == TERM_VARIABLE)
    VEC_EACH (store, &whole->variable->stores)
      *store = *store == from ? to : *store;
}

Term *term_replace(Arena *arena, Term *term, const Term *replacement) {
  Term *moved = ARENA_NEW(arena, Term);
  *moved = *term;
  *term = *replacement;
  term->first = moved->first;
  term->last = moved->last;
  term->parent = moved->parent;
  term->used_as = moved->used_as;
  term->poly = moved->poly;
  term->discarded = moved->discarded;
  moved->parent = NULL;
  if (moved->kind == TERM_ASSIGN)
    follow_store(term, moved);
  adopt_children(moved);
  adopt_children(term);
  return moved;
}
