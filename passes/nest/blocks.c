// Finds the loops by which a user has blocked a nest by hand. Such a loop's counter follows from
// the counters within it, so a band can do without it and choose tiles of its own:
//
//   for (b = 0; b < n; b += 32) for (i = b; i < min(b + 32, n); i++)    =>    for (i = 0; i < n;
//   i++)
#include "passes/nest/reader.h"

static bool term_has_counter(Arena *arena, Map *seen, const Term *term, const Loop *loop) {
  if (!term || map_get(seen, term))
    return false;
  map_put(arena, seen, term, seen);
  bool found = term->kind == TERM_COUNT && poly_has_counter(term->poly, loop);
  VEC_EACH (operand, &term->operands)
    found = found || term_has_counter(arena, seen, *operand, loop);
  return found;
}

static bool uses_counter(Arena *arena, const Statement *statement, const Loop *loop) {
  VEC_EACH (access, &statement->accesses)
    for (int i = 0; i < (*access)->array->rank; i++)
      if ((*access)->edges.count || poly_has_counter((*access)->subscripts[i], loop))
        return true;
  Map seen = {0};
  return term_has_counter(arena, &seen, statement->value, loop) ||
         term_has_counter(arena, &seen, statement->guard, loop);
}

static bool follows_from_used_counters(Nest *nest, const Statement *statement, const Loop *loop) {
  if (statement->is_rectangular || uses_counter(nest->arena, statement, loop))
    return false;
  Poly counters[NEST_MAX_DEPTH];
  int count = 0;
  for (const Loop *inner = statement->loop; inner != loop; inner = inner->parent)
    if (uses_counter(nest->arena, statement, inner))
      counters[count++] = poly_of_counter(nest->arena, inner);
  counters[count] = poly_of_counter(nest->arena, loop);
  isl_map *map =
      isl_map_from_range(set_image(nest->sets, statement->domain, 0, counters, count + 1));
  map = isl_map_move_dims(map, isl_dim_in, 0, isl_dim_out, 0, count);
  bool follows = count && isl_map_is_single_valued(map) == isl_bool_true;
  isl_map_free(map);
  return follows;
}

static void judge_loop(Nest *nest, Loop *loop) {
  bool is_used = false;
  VEC_EACH (statement, &nest->statements) {
    if (!loop_encloses(loop, (*statement)->loop))
      continue;
    if (!follows_from_used_counters(nest, *statement, loop))
      return;
    is_used = true;
  }
  loop->is_block = is_used;
}

void find_block_loops(Nest *nest, ReadLoop *loop) {
  if (loop->loop.depth)
    judge_loop(nest, &loop->loop);
  // Without its block, a loop is as long as any other.
  for (const Loop *outer = loop->loop.parent; outer; outer = outer->parent)
    if (outer->is_block && (!loop->loop.start || poly_has_counter(loop->loop.start, outer)))
      loop->loop.most_trips = 0;
  VEC_EACH (node, &loop->nodes)
    if ((*node)->inner)
      find_block_loops(nest, (*node)->inner);
}
