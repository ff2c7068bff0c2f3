#include "runtime/tiles/walk.h"

typedef enum Presence { PRESENCE_NONE, PRESENCE_SOME, PRESENCE_FULL } Presence;

static Presence presence_in(const TileWalk *walk, int domain, const Points *box) {
  const Band *band = walk->call->band;
  Presence presence = PRESENCE_FULL;
  charge_operations(OVERHEAD_DOMAIN);
  for (int i = walk->open_starts[domain]; i < walk->open_starts[domain + 1]; i++) {
    Interval range = constraint_range(walk->call, &band->constraints[walk->open[i]], band->depth,
                                      box->first, box->last);
    if (range.last < 0)
      return PRESENCE_NONE;
    presence = range.first < 0 ? PRESENCE_SOME : presence;
  }
  return presence;
}

static bool narrow_to_domain(const TileWalk *walk, int domain, Points *box) {
  const Band *band = walk->call->band;
  charge_operations(OVERHEAD_BOX);
  for (int i = walk->open_starts[domain]; i < walk->open_starts[domain + 1]; i++)
    if (!constraint_narrow(walk->call, &band->constraints[walk->open[i]], band->depth, box->first,
                           box->last))
      return false;
  return true;
}

static void shrink_to_hull(const TileWalk *walk, Points *box) {
  const Points whole = *box;
  box->domains = 0;
  EACH_BIT (domain, whole.domains) {
    Points own = whole;
    if (!narrow_to_domain(walk, (int)domain, &own))
      continue;
    for (int axis = 0; axis < walk->call->band->depth; axis++) {
      box->first[axis] =
          box->domains ? word_min(box->first[axis], own.first[axis]) : own.first[axis];
      box->last[axis] = box->domains ? word_max(box->last[axis], own.last[axis]) : own.last[axis];
    }
    box->domains |= 1 << domain;
  }
}

// Drops the domains that are absent, and shrinks the box to the hull of the others.
static bool narrow(const TileWalk *walk, Points *box) {
  bool is_full = box->domains & ~walk->ragged;
  EACH_BIT (domain, box->domains & walk->ragged) {
    Presence presence = presence_in(walk, (int)domain, box);
    is_full |= presence == PRESENCE_FULL;
    box->domains &= ~((Word)(presence == PRESENCE_NONE) << domain);
  }
  if (!is_full && box->domains)
    shrink_to_hull(walk, box);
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

static void find_open_bounds(TileWalk *walk) {
  const Band *band = walk->call->band;
  const Points *space = &walk->boxes[0];
  uint8_t count = walk->open_starts[0] = 0;
  walk->ragged = 0;
  walk->settled = (Settled){0};
  for (int domain = 0; domain < band->domain_count; domain++) {
    EACH_CONSTRAINT (bound, band, band->domains[domain].bounds)
      if (constraint_range(walk->call, bound, band->depth, space->first, space->last).first < 0)
        walk->open[count++] = (uint8_t)(bound - band->constraints);
      else
        settled_add(&walk->settled, bound - band->constraints);
    walk->open_starts[domain + 1] = count;
    walk->ragged |= (uint32_t)(count > walk->open_starts[domain]) << domain;
  }
}

bool pagelane_walk_within(TileWalk *walk, const BandCall *call, const Grid *grid,
                          const Points *box) {
  Points *space = &walk->boxes[0];
  walk->call = call;
  walk->grid = grid;
  walk->kept = 0;
  *space = *box;
  find_open_bounds(walk);
  if (walk->ragged && !narrow(walk, space))
    return false;
  if (grid->levels)
    start_loop(walk, 0);
  return !grid->levels || find_tile(walk, 0);
}

bool pagelane_walk_start(TileWalk *walk, const BandCall *call, const Grid *grid) {
  Points space = band_space(call);
  return pagelane_walk_within(walk, call, grid, &space);
}

bool pagelane_walk_advance(TileWalk *walk) {
  charge_operations(OVERHEAD_TILE);
  walk->kept = walk->grid->levels;
  return find_tile(walk, walk->grid->levels - 1);
}
