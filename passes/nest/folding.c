// Keeps a sum in the element that it ends up in, so that it needs no room of its own:
//
//   s = 0; for (k...) s += x[k]; c[i] = 2 * s;   =>   c[i] = 0; for (k...) c[i] += x[k]; c[i] *= 2;
#include "passes/nest/reader.h"

#include <string.h>

// The statements from the first that uses `variable` to the last, as indices.
static void find_life(const Nest *nest, const Array *variable, int *first, int *last) {
  *first = *last = -1;
  for (int i = 0; i < nest->statements.count; i++)
    VEC_EACH (access, &nest->statements.items[i]->accesses)
      if ((*access)->array == variable) {
        *first = *first < 0 ? i : *first;
        *last = i;
      }
}

// In one iteration of the loop around `target`.
static bool may_meet(const Nest *nest, const Access *access, const Access *target) {
  if (access->array != target->array)
    return false;
  isl_set *same =
      isl_set_intersect_params(isl_set_copy(access->domain), isl_set_copy(nest->context));
  for (int i = 0; i < access->array->rank; i++)
    same = set_where_zero(nest->sets, same,
                          poly_add(nest->arena, access->subscripts[i], -1, target->subscripts[i]));
  return set_has_points(same);
}

// Whether `end` runs in each iteration of its loop in which `statement` does.
static bool is_followed_by(const Statement *statement, const Statement *end) {
  isl_set *iterations = set_resize(isl_set_copy(statement->domain), end->loop->depth);
  bool is_followed = isl_set_is_subset(iterations, end->domain) == isl_bool_true;
  isl_set_free(iterations);
  return is_followed;
}

static bool can_hold(const Nest *nest, const Array *variable, int first, int last) {
  const Statement *start = nest->statements.items[first], *end = nest->statements.items[last];
  const Access *target = end->write;
  if (start->loop != variable->home || end->loop != variable->home || end->guard ||
      array_is_variable(target->array) || target->type != variable->type)
    return false;
  bool is_carried = false;
  for (int i = first; i <= last; i++) {
    const Statement *statement = nest->statements.items[i];
    if (statement->write->array == variable && !is_followed_by(statement, end))
      return false;
    is_carried |= statement->write->array == variable && statement->loop != variable->home;
    for (int a = 0; i > first && a < statement->accesses.count; a++) {
      const Access *access = statement->accesses.items[a];
      if (access != target && may_meet(nest, access, target))
        return false;
    }
  }
  return is_carried;
}

static void move_variable(Nest *nest, const Array *variable, const Access *target) {
  VEC_EACH (statement, &nest->statements)
    VEC_EACH (entry, &(*statement)->accesses) {
      Access *access = *entry;
      if (access->array != variable)
        continue;
      access->array = target->array;
      access->instruction = target->instruction;
      access->alignment = target->alignment;
      memcpy(access->subscripts, target->subscripts, sizeof target->subscripts);
    }
}

static void drop_identities(Nest *nest) {
  int kept = 0;
  VEC_EACH (entry, &nest->statements) {
    const Statement *statement = *entry;
    if (statement->value->kind != TERM_READ || statement->accesses.count != 2 ||
        !access_same_element(statement->value->access, statement->write))
      nest->statements.items[kept++] = *entry;
  }
  nest->statements.count = kept;
}

void fold_variables(Nest *nest) {
  VEC_EACH (array, &nest->arrays) {
    int first, last;
    find_life(nest, *array, &first, &last);
    if (array_is_variable(*array) && first >= 0 && can_hold(nest, *array, first, last))
      move_variable(nest, *array, nest->statements.items[last]->write);
  }
  drop_identities(nest);
}
