// How far an offset that changes within a sweep can be from zero: `b` in `for (b = -2; b <= 2;
// b++)`, or an element of a constant table.
#include "frontend/dpc/place.h"

#include "frontend/dpc/uniform.h"

#include <stdlib.h>

enum { FARTHEST = 32 };

static Term *reach_pattern(const Scope *scope, const Term *at, const char *pattern, Term *a,
                           Term *b) {
  return term_of_pattern(scope->arena, at, scope->program->long_type, pattern, a, b);
}

// The greatest magnitude in an initializer, or more than FARTHEST.
static long long greatest_in(const Term *initializer) {
  long long value, greatest = 0;
  if (term_is_integer(initializer, &value))
    return value < -FARTHEST ? FARTHEST + 1 : llabs(value);
  if (!initializer->node || initializer->node->kind != CXCursor_InitListExpr)
    return FARTHEST + 1;
  VEC_EACH (element, &initializer->children)
    if ((value = greatest_in(*element)) > greatest)
      greatest = value;
  return greatest;
}

static const Term *table_of(const Term *term) {
  const Term *whole = term_whole(term);
  const Variable *table = whole != term && whole->kind == TERM_VARIABLE ? whole->variable : NULL;
  return table && clang_isConstQualifiedType(table->type) && table->stores.count == 1 &&
                 term->kind == TERM_INDEX
             ? term_child(table->stores.items[0], 0)
             : NULL;
}

static Term *combined_reach(const Scope *scope, const char *pattern, const Term *a, const Term *b) {
  Term *first = offset_reach(scope, a), *second = first ? offset_reach(scope, b) : NULL;
  return second ? reach_pattern(scope, a, pattern, first, second) : NULL;
}

Term *offset_reach(const Scope *scope, const Term *offset) {
  const Term *term = term_resolved(offset), *known = term->constant ? term : table_of(term);
  if (!type_is_signed(offset->type) || !type_is_signed(term->type))
    return NULL;
  if (known)
    return greatest_in(known) > FARTHEST
               ? NULL
               : reach_pattern(scope, term, arena_format(scope->arena, "%lldL", greatest_in(known)),
                               NULL, NULL);
  // On a ring, an offset that is unknown here may well span the whole domain.
  if (term_is_shared(term) && term_is_safe(term) && term_is_steady(scope, term))
    return scope->region->domain->rank == 1 ? NULL
                                            : reach_pattern(scope, term, "__builtin_labs($0)",
                                                            term_copy(scope->arena, term), NULL);
  Counting counting;
  if (term->kind == TERM_VARIABLE && counter_at(term, &counting))
    return combined_reach(scope, "__dpc_greater($0, $1)", counting.start, counting.bound);
  if (term->kind != TERM_OPERATION || !term->op || !is_any_word(term->op, "+ - *"))
    return NULL;
  if (term->children.count == 1)
    return offset_reach(scope, term_child(term, 0));
  return combined_reach(scope, term->op[0] == '*' ? "$0 * $1" : "$0 + $1", term_child(term, 0),
                        term_child(term, 1));
}
