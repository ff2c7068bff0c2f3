// Questions about where statements lie in a band.
#include "passes/tile/plan.h"

enum { MAX_TINY_TRIPS = 8 };

bool loop_is_tiny(const Loop *loop) {
  return loop->is_block ||
         (loop->most_trips && loop->most_trips <= MAX_TINY_TRIPS && !loop->tile_size);
}

Placement *tiling_placement(const Tiling *tiling, const Statement *statement) {
  VEC_EACH (placement, &tiling->placements)
    if ((*placement)->statement == statement)
      return *placement;
  return NULL;
}

bool placement_leads_with(const Placement *placement, const Loop *loop) {
  for (int axis = 0; axis < BAND_MAX_DEPTH; axis++)
    if (placement->leads[axis] == loop)
      return true;
  return false;
}

int placement_inner_loops(const Tiling *tiling, const Placement *placement) {
  int count = 0;
  for (const Loop *loop = placement->statement->loop; loop->depth > tiling->outer;
       loop = loop->parent)
    count += !placement_leads_with(placement, loop) && !loop_is_tiny(loop);
  return count;
}

Poly placement_express(Plan *plan, const Tiling *tiling, const Placement *placement, Poly poly) {
  for (int axis = tiling->depth - 1; poly && axis >= 0; axis--) {
    int64_t factor = placement->leads[axis] ? poly_factor(poly, placement->leads[axis]) : 0;
    poly = poly_add(plan->arena, poly, -factor, placement->rows[axis]);
    poly = poly_add(plan->arena, poly, factor, poly_of_counter(plan->arena, &tiling->axes[axis]));
  }
  return poly;
}
