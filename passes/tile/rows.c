// Proposes where a statement could lie along a new axis: by a loop of its own, or at an end.
#include "passes/tile/search.h"

#include <stdlib.h>

static void offer(Search *s, Polys *candidates, const Placement *placement, Poly row) {
  if (!poly_is_affine(row))
    return;
  VEC_EACH (addend, &row->addends)
    if (addend->counter && !loop_encloses(addend->counter, placement->statement->loop))
      return;
  VEC_EACH (known, candidates)
    if (poly_equal(*known, row))
      return;
  VEC_PUSH(s->plan->arena, candidates, row);
}

// The rows that put a statement where the main one uses the same elements.
static void offer_aligned(Search *s, Polys *candidates, const Placement *placement, bool writes) {
  Arena *arena = s->plan->arena;
  VEC_EACH (mine, &placement->statement->accesses)
    VEC_EACH (theirs, &s->tiling->main->statement->accesses) {
      if ((*mine)->array != (*theirs)->array ||
          writes != ((*mine)->is_write && (*theirs)->is_write))
        continue;
      for (int i = 0; i < (*mine)->array->rank; i++) {
        int64_t factor = poly_factor((*theirs)->subscripts[i], s->loop);
        Poly rest =
            poly_add(arena, (*theirs)->subscripts[i], -factor, poly_of_counter(arena, s->loop));
        if (llabs(factor) == 1)
          offer(s, candidates, placement,
                poly_scale(arena, poly_add(arena, (*mine)->subscripts[i], -1, rest), factor));
      }
    }
}

static void offer_ends(Search *s, Polys *candidates, const Placement *placement) {
  Arena *arena = s->plan->arena;
  bool is_after = placement->statement->number > s->tiling->main->statement->number;
  for (int depth = s->tiling->outer; depth < s->loop->depth; depth++)
    for (int turn = 0; turn < 2; turn++) {
      bool is_upper = is_after != turn;
      Poly end = poly_bound(arena, poly_of_counter(arena, s->loop), depth, is_upper);
      offer(s, candidates, placement, poly_shift(arena, end, is_upper ? 1 : -1));
    }
}

// Passes over a row that cannot be fused, such as a sum and then a scaling by it, can still share
// the tiles of the other axes: each starts on the new axis where the one before it ends.
static void offer_phases(Search *s, Polys *candidates, const Placement *placement) {
  Arena *arena = s->plan->arena;
  const Statement *statement = placement->statement;
  const Placement *near = s->tiling->main;
  VEC_EACH (other, &s->order)
    if (s->placed & statement_bit((*other)->statement) && (*other)->leads[s->tiling->depth] &&
        abs((*other)->statement->number - statement->number) <
            abs(near->statement->number - statement->number))
      near = *other;
  bool is_after = statement->number > near->statement->number;
  Poly row = near->rows[s->tiling->depth];
  Poly end =
      poly_shift(arena, poly_bound(arena, row, s->tiling->outer, is_after), is_after ? 1 : -1);
  offer(s, candidates, placement, row);
  for (const Loop *loop = statement->loop; loop->depth > s->tiling->outer; loop = loop->parent) {
    if (placement_leads_with(placement, loop) || loop_is_tiny(loop))
      continue;
    Poly counter = poly_of_counter(arena, loop);
    Poly done =
        poly_add(arena, counter, -1, poly_bound(arena, counter, s->tiling->outer, !is_after));
    offer(s, candidates, placement, poly_add(arena, end, 1, done));
    return;
  }
  offer(s, candidates, placement, end);
}

Polys candidate_rows(Search *s, const Placement *placement) {
  Arena *arena = s->plan->arena;
  Polys candidates = {0};
  const Loop *own = placement->statement->loop;
  offer(s, &candidates, placement, poly_of_counter(arena, s->loop));
  if (candidates.count)
    return candidates;
  if (s->fit == FIT_PHASES) {
    offer_phases(s, &candidates, placement);
    return candidates;
  }
  offer_aligned(s, &candidates, placement, true);
  // A statement with no loop to spare belongs at an end, and not on a diagonal.
  if (own->depth < s->tiling->main->statement->loop->depth &&
      !placement_inner_loops(s->tiling, placement))
    offer_ends(s, &candidates, placement);
  offer_aligned(s, &candidates, placement, false);
  offer_ends(s, &candidates, placement);
  for (const Loop *loop = own; loop->depth > s->tiling->outer; loop = loop->parent)
    offer(s, &candidates, placement, poly_of_counter(arena, loop));
  return candidates;
}
