// Gives each iteration its own copy of a work array that every iteration fills afresh, as a
// variable. What the last iteration leaves in it is copied to the array itself:
//
//   for i: { for j: t[j] = 0; ... t[j] ... }    =>    for i: { for j: t'[i][j] = 0; ... t'[i][j]
//   ...
//                                                              if (i is last) for j: t[j] =
//                                                              t'[i][j] }
#include "passes/nest/nest.h"

#include <string.h>

// The innermost loop around all `accesses` in which none of them moves.
static const Loop *home_of(const Accesses *accesses) {
  const Loop *home = accesses->items[0]->statement->loop;
  VEC_EACH (access, accesses) {
    home = loop_in_common(home, (*access)->statement->loop);
    for (int i = 0; i < (*access)->array->rank; i++)
      VEC_EACH (addend, &(*access)->subscripts[i]->addends)
        if (addend->counter && addend->counter->depth <= home->depth)
          home = loop_at_depth(home, addend->counter->depth - 1);
  }
  return home;
}

static isl_set *elements_of(Nest *nest, const Access *access) {
  isl_set *elements =
      set_image(nest->sets, access->domain, 0, access->subscripts, access->array->rank);
  return keep_set(nest->sets, isl_set_intersect_params(elements, isl_set_copy(nest->context)));
}

static bool comes_after_fill(Nest *nest, const Access *access, const Access *fill,
                             const Loop *home) {
  const Loop *common = loop_in_common(access->statement->loop, fill->statement->loop);
  if (access->statement == fill->statement || access->type != fill->type)
    return false;
  if (common != home)
    return common == fill->statement->loop && access_same_element(access, fill);
  return isl_set_is_subset(elements_of(nest, access), elements_of(nest, fill)) == isl_bool_true;
}

// Whether the first access writes each element before any other touches it.
static bool is_filled_first(Nest *nest, const Accesses *accesses, const Loop *home) {
  const Access *fill = accesses->items[0];
  if (!fill->is_write || !fill->is_certain || !fill->statement->is_rectangular ||
      fill->statement->loop->depth != home->depth + fill->array->rank)
    return false;
  VEC_EACH (access, accesses)
    if (*access != fill && !comes_after_fill(nest, *access, fill, home))
      return false;
  return accesses->count > 1;
}

static void move_to_variable(Nest *nest, Access *access, Array *variable) {
  int depth = variable->home->depth;
  memmove(access->subscripts + depth, access->subscripts, access->array->rank * sizeof(Poly));
  for (const Loop *loop = variable->home; loop->depth; loop = loop->parent)
    access->subscripts[loop->depth - 1] = poly_of_counter(nest->arena, loop);
  access->array = variable;
}

// Also renames the counters in `access`.
static const Loop *copy_loops(Nest *nest, const Loop *loop, const Loop *home, Access *access) {
  if (loop == home)
    return home;
  Loop *copy = ARENA_NEW(nest->arena, Loop);
  *copy = *loop;
  copy->parent = copy_loops(nest, loop->parent, home, access);
  for (int i = 0; i < access->array->rank; i++)
    access->subscripts[i] = poly_substitute(nest->arena, access->subscripts[i], loop,
                                            poly_of_counter(nest->arena, copy));
  return copy;
}

static Statement *last_copy(Nest *nest, const Access *fill, Array *variable) {
  Arena *arena = nest->arena;
  Statement *statement = ARENA_NEW(arena, Statement);
  Access *write = ARENA_NEW(arena, Access), *read = ARENA_NEW(arena, Access);
  Term *value = ARENA_NEW(arena, Term);
  isl_set *domain = isl_set_copy(fill->domain);
  for (const Loop *loop = variable->home; loop->depth; loop = loop->parent)
    domain = set_where_zero(
        nest->sets, domain,
        poly_add(arena, poly_shift(arena, loop->end, -1), -1, poly_of_counter(arena, loop)));
  *write = *fill;
  write->statement = statement;
  write->domain = keep_set(nest->sets, domain);
  *statement = (Statement){.loop = copy_loops(nest, fill->statement->loop, variable->home, write),
                           .domain = write->domain,
                           .value = value,
                           .write = write,
                           .place = fill->statement->place};
  *read = *write;
  read->is_write = false;
  move_to_variable(nest, read, variable);
  *value = (Term){TERM_READ, read->type, .access = read};
  VEC_PUSH(arena, &statement->accesses, write);
  VEC_PUSH(arena, &statement->accesses, read);
  return statement;
}

static void append_in_loop(Nest *nest, Statement *statement, const Loop *loop) {
  Statements *all = &nest->statements;
  int place = all->count;
  VEC_PUSH(nest->arena, all, statement);
  for (; !loop_encloses(loop, all->items[place - 1]->loop); place--) {
    all->items[place] = all->items[place - 1];
    all->items[place]->number = place;
  }
  all->items[statement->number = place] = statement;
}

static void privatize(Nest *nest, const Array *array) {
  Accesses accesses = nest_accesses_to(nest, array);
  const Loop *home = home_of(&accesses);
  if (!home->depth || home->depth + array->rank > NEST_MAX_RANK ||
      !is_filled_first(nest, &accesses, home))
    return;
  Array *variable = ARENA_NEW(nest->arena, Array);
  *variable = (Array){nest->arrays.count,
                      .home = home,
                      .type = accesses.items[0]->type,
                      .element_bytes = array->element_bytes,
                      .rank = home->depth + array->rank,
                      .is_written = true};
  VEC_PUSH(nest->arena, &nest->arrays, variable);
  append_in_loop(nest, last_copy(nest, accesses.items[0], variable), home);
  VEC_EACH (access, &accesses)
    move_to_variable(nest, *access, variable);
}

void nest_privatize(Nest *nest) {
  for (int i = 0, count = nest->arrays.count;
       i < count && nest->statements.count < NEST_MAX_STATEMENTS; i++) {
    const Array *array = nest->arrays.items[i];
    if (array->is_written && !array_is_variable(array) && array->rank && !array->tables)
      privatize(nest, array);
  }
}
