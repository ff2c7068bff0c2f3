#include "runtime/tiles/walk.h"

#include "runtime/model/charge.h"
#include "runtime/tiles/overheads.h"

static bool narrow_to_domain(const BandCall *call, const Domain *domain, Points *box) {
  charge_operations((Word)OVERHEAD_BOUND * domain->bounds.count);
  EACH_CONSTRAINT (bound, call->band, domain->bounds)
    if (!constraint_narrow(call, bound, call->band->depth, box->first, box->last))
      return false;
  return true;
}

// Shrinks the box to the hull of its domains, and drops those that are absent.
static bool narrow(const TileWalk *walk, Points *box) {
  const Band *band = walk->call->band;
  const Points whole = *box;
  box->domains &= ~(Word)walk->ragged;
  EACH_BIT (domain, whole.domains & walk->ragged) {
    Points own = whole;
    if (!narrow_to_domain(walk->call, &band->domains[domain], &own))
      continue;
    for (int axis = 0; axis < band->depth; axis++) {
      box->first[axis] =
          box->domains ? word_min(box->first[axis], own.first[axis]) : own.first[axis];
      box->last[axis] = box->domains ? word_max(box->last[axis], own.last[axis]) : own.last[axis];
    }
    box->domains |= 1 << domain;
  }
  return box->domains;
}

static void start_loop(TileWalk *walk, int level) {
  int axis = walk->grid->order[level];
  Word anchor = walk->grid->anchors[axis], size = walk->grid->sizes[axis];
  walk->starts[level] = anchor + divide_down(walk->boxes[level].first[axis] - anchor, size) * size;
}

static bool step_loop(TileWalk *walk, int level) {
  int axis = walk->grid->order[level];
  const Points *outer = &walk->boxes[level];
  Points *box = &walk->boxes[level + 1];
  while (walk->starts[level] <= outer->last[axis]) {
    *box = *outer;
    box->first[axis] = word_max(walk->starts[level], outer->first[axis]);
    walk->starts[level] += walk->grid->sizes[axis];
    box->last[axis] = word_min(walk->starts[level] - 1, outer->last[axis]);
    if (!(box->domains & walk->ragged) || narrow(walk, box))
      return true;
  }
  return false;
}

static bool find_tile(TileWalk *walk, int level) {
  while (level >= 0) {
    walk->kept = level < walk->kept ? level + 1 : walk->kept;
    if (!step_loop(walk, level))
      level--;
    else if (++level < walk->grid->levels)
      start_loop(walk, level);
    else
      return true;
  }
  return false;
}

bool pagelane_walk_start(TileWalk *walk, const BandCall *call, const Grid *grid) {
  const Band *band = call->band;
  Points *space = &walk->boxes[0];
  walk->call = call;
  walk->grid = grid;
  walk->ragged = 0;
  walk->kept = 0;
  *space = (Points){.domains = (1 << band->domain_count) - 1};
  for (int axis = 0; axis < band->depth; axis++) {
    space->first[axis] = call->values[band->axes[axis].first];
    space->last[axis] = call->values[band->axes[axis].last];
  }
  for (int domain = 0; domain < band->domain_count; domain++)
    EACH_CONSTRAINT (bound, band, band->domains[domain].bounds)
      if (constraint_range(call, bound, band->depth, space->first, space->last).first < 0)
        walk->ragged |= 1U << domain;
  if (walk->ragged && !narrow(walk, space))
    return false;
  if (grid->levels)
    start_loop(walk, 0);
  return !grid->levels || find_tile(walk, 0);
}

bool pagelane_walk_advance(TileWalk *walk) {
  charge_operations(OVERHEAD_TILE);
  walk->kept = walk->grid->levels;
  return find_tile(walk, walk->grid->levels - 1);
}
