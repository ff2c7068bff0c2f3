// C programs often declare their loop counters at the top of a function, which makes them mono.
// Where nothing else reads such a counter, each VP may as well count for itself, and the loop
// needs no cut.
#include "frontend/dpc/uniform.h"

static bool mentions(const Term *term, const Variable *variable) {
  VEC_EACH (child, &term->children)
    if (mentions(*child, variable))
      return true;
  return term->kind == TERM_VARIABLE && term->variable == variable;
}

static bool starts(const Term *start, const Variable *variable) {
  if (start->kind == TERM_COMMA)
    return starts(term_child(start, mentions(term_child(start, 0), variable) ? 0 : 1), variable);
  return term_is_op(start, TERM_ASSIGN, "") && term_child(start, 0)->variable == variable &&
         !mentions(term_child(start, 1), variable);
}

// The one loop around the reference that starts by setting its variable, or NULL.
static Term *counting_loop(const Term *reference) {
  Term *found = NULL;
  for (Term *loop = reference->parent; loop; loop = loop->parent) {
    if (loop->kind != TERM_LOOP || !loop->start || !starts(loop->start, reference->variable))
      continue;
    if (found)
      return NULL;
    found = loop;
  }
  return found;
}

static bool only_counts(const Variable *variable) {
  VEC_EACH (reference, &variable->references)
    if (!counting_loop(*reference))
      return false;
  return variable->automatic && !variable->address_taken && type_is_scalar(variable->type) &&
         !clang_isVolatileQualifiedType(variable->type);
}

// Every VP in the loop must see the values that a mono counter would have.
static bool counts_alike(const Variable *variable, const Term *loop) {
  VEC_EACH (store, &variable->stores)
    if (variable->mono && term_contains(loop, *store) &&
        ((*store)->poly || term_contains(loop->body, *store) ||
         ((*store)->parent != loop && (*store)->parent->kind != TERM_COMMA)))
      return false;
  return true;
}

static void move_within(Arena *arena, const Term *loop, Terms *from, Terms *to) {
  Terms rest = {0};
  VEC_EACH (term, from)
    VEC_PUSH(arena, term_contains(loop, *term) ? to : &rest, *term);
  *from = rest;
}

static void localize(Program *program, Region *region, Term *loop, Variable *variable) {
  Variable *counter = region_new_temporary(program, region, variable->type);
  counter->name = variable->name;
  counter->mono = variable->mono;
  counter->scope = loop;
  counter->hoisted = false;
  move_within(program->arena, loop, &variable->references, &counter->references);
  move_within(program->arena, loop, &variable->stores, &counter->stores);
  VEC_EACH (reference, &counter->references)
    (*reference)->variable = counter;
  VEC_PUSH(program->arena, &loop->counters, counter);
  VEC_PUSH(program->arena, &region->replaced, variable);
}

void region_localize_counters(Program *program, Region *region) {
  Terms terms = term_list(program->arena, region->body);
  VEC_EACH (entry, &terms) {
    Term *term = *entry, *loop;
    if (term->kind == TERM_VARIABLE && term->variable->node && (loop = counting_loop(term)) &&
        term_contains(region->body, loop) && term_contains(loop->start, term) &&
        only_counts(term->variable) && counts_alike(term->variable, loop))
      localize(program, region, loop, term->variable);
  }
}
