// Finds a band: axes along which no dependence runs backwards.
//
// Each loop of the deepest statement is offered as an axis, skewed by earlier axes if need be. The
// other statements are fitted to it by a loop of their own, or at one of its ends:
//
//   for i, j:  c[i][j] = 0;                   (i, j, -1)
//     for k:   c[i][j] += a[i][k] * b[k][j];  (i, j, k)
#include "passes/tile/search.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MAX_SKEW = 4, MAX_SHIFT = 16, MAX_TRIES = 200 };

// Sets the lead of the new axis. A row may bring in one counter, with a factor of 1.
static bool take_lead(Search *s, Placement *placement, Poly row) {
  const Loop **lead = &placement->leads[s->tiling->depth];
  *lead = NULL;
  VEC_EACH (addend, &row->addends) {
    if (!addend->counter || addend->counter->depth <= s->tiling->outer ||
        placement_leads_with(placement, addend->counter))
      continue;
    if (*lead || addend->factor != 1)
      return false;
    *lead = addend->counter;
  }
  return true;
}

// The shift of `placement`, nearest to 0, that suits all statements placed so far.
static bool find_shift(Search *s, const Placement *placement, int64_t *shift) {
  int axis = s->tiling->depth;
  int64_t low = -MAX_SHIFT, high = MAX_SHIFT;
  uint64_t known = s->placed | statement_bit(placement->statement);
  VEC_EACH (entry, &s->dependences) {
    const Placement *source = tiling_placement(s->tiling, (*entry)->source->statement);
    const Placement *target = tiling_placement(s->tiling, (*entry)->target->statement);
    if ((*entry)->commutes || (source != placement && target != placement) ||
        !(known & statement_bit(source->statement)) || !(known & statement_bit(target->statement)))
      continue;
    int64_t least = dependence_least(s->plan, *entry, source->rows[axis], target->rows[axis]);
    if (least < (source == target ? 0 : -MAX_SHIFT))
      return false;
    if (source != placement)
      low = MAX(low, -least);
    else if (target != placement)
      high = MIN(high, least);
  }
  *shift = MIN(MAX(0, low), high);
  return low <= high;
}

static bool wastes_loop(const Search *s, const Placement *placement) {
  return s->fit != FIT_ANYHOW && !placement->leads[s->tiling->depth] &&
         placement_inner_loops(s->tiling, placement) >
             s->tiling->main->statement->loop->depth - s->loop->depth;
}

static bool place_from(Search *s, int index) {
  if (index == s->order.count)
    return true;
  Arena *arena = s->plan->arena;
  Placement *placement = s->order.items[index];
  int axis = s->tiling->depth;
  placement->leads[axis] = NULL;
  Polys candidates = candidate_rows(s, placement);
  VEC_EACH (candidate, &candidates) {
    Poly row = *candidate;
    for (int earlier = 0; earlier < axis; earlier++)
      row = poly_add(arena, row, s->skews[earlier], placement->rows[earlier]);
    placement->rows[axis] = row;
    int64_t shift;
    if (!poly_is_affine(row) || --s->tries < 0 || !take_lead(s, placement, row) ||
        wastes_loop(s, placement) || !find_shift(s, placement, &shift))
      continue;
    placement->rows[axis] = poly_shift(arena, row, shift);
    s->placed |= statement_bit(placement->statement);
    if (place_from(s, index + 1))
      return true;
    s->placed &= ~statement_bit(placement->statement);
  }
  placement->leads[axis] = NULL;
  return false;
}

static bool try_axis(Search *s, int first_skew, int other) {
  int axis = s->tiling->depth;
  for (int earlier = 0; earlier < axis; earlier++)
    s->skews[earlier] = earlier ? earlier == other : first_skew;
  s->placed = 0;
  s->tries = MAX_TRIES + s->order.count;
  if (!place_from(s, 0))
    return false;
  s->tiling->axes[axis] = *s->loop;
  s->tiling->axes[axis].depth = s->tiling->outer + axis + 1;
  s->tiling->band.axes[axis].is_skewed = first_skew || other;

  s->tiling->depth++;
  return true;
}

static bool try_fit(Search *s, Fit fit) {
  s->fit = fit;
  return try_axis(s, 0, 0);
}

// Phases are not for a chip, where each would take room for its own copy of the row. Skews by the
// first axis, and by one more, are tried from the smallest up.
static void add_axis(Search *s, const Loop *loop) {
  int axis = s->tiling->depth;
  bool may_skew = axis && !loop_is_tiny(loop), has_others = s->order.count > 1;
  s->loop = loop;
  if (try_fit(s, FIT_FUSED) ||
      (may_skew && has_others && !s->plan->target.has_chip && !s->plan->target.is_direct &&
       loop == s->tiling->main->statement->loop && try_fit(s, FIT_PHASES)))
    return;
  s->fit = FIT_FUSED;
  for (int other = 0; may_skew && other < axis; other++)
    for (int first = !other; first <= MAX_SKEW; first++)
      if (try_axis(s, first, other))
        return;
  if (has_others)
    try_fit(s, FIT_ANYHOW);
}

static bool is_tiny_from(const Loop *innermost, const Loop *loop) {
  for (; innermost != loop->parent; innermost = innermost->parent)
    if (!loop_is_tiny(innermost))
      return false;
  return true;
}

static int compare_work(const void *left, const void *right) {
  const Statement *l = (*(Placement *const *)left)->statement;
  const Statement *r = (*(Placement *const *)right)->statement;
  double more = instances_of(r, 0) - instances_of(l, 0);
  more = more ? more : r->accesses.count - l->accesses.count;
  return more ? (more > 0) - (more < 0) : l->number - r->number;
}

// Statements as deep as each other are placed from the main one outwards.
static int compare_distance(const void *left, const void *right, void *main) {
  const Statement *l = (*(Placement *const *)left)->statement;
  const Statement *r = (*(Placement *const *)right)->statement;
  int middle = ((const Statement *)main)->number;
  double more = instances_of(r, 0) - instances_of(l, 0);
  more = more ? more : abs(l->number - middle) - abs(r->number - middle);
  return more ? (more > 0) - (more < 0) : l->number - r->number;
}

static void measure_links(Search *s) {
  Tiling *tiling = s->tiling;
  Arena *arena = s->plan->arena;
  tiling->links.count = 0;
  VEC_EACH (dependence, &s->dependences) {
    const Placement *source = tiling_placement(tiling, (*dependence)->source->statement);
    const Placement *target = tiling_placement(tiling, (*dependence)->target->statement);
    Link link = {.dependence = *dependence};
    for (int axis = 0; axis < tiling->depth; axis++) {
      Poly from = source->rows[axis], to = target->rows[axis];
      int64_t least = dependence_least(s->plan, *dependence, from, to);
      bool may_stay = least <= 0;
      link.may_stay |= may_stay << axis;
      link.may_cross |=
          (least != 0 || dependence_least(s->plan, *dependence, poly_scale(arena, from, -1),
                                          poly_scale(arena, to, -1)) < 0)
          << axis;
    }
    VEC_PUSH(arena, &tiling->links, link);
  }
}

static Search begin_search(Plan *plan, uint64_t members, int outer) {
  Search s = {plan, .tiling = ARENA_NEW(plan->arena, Tiling)};
  s.tiling->outer = outer;
  VEC_EACH (statement, &plan->nest->statements) {
    if (!(members & statement_bit(*statement)))
      continue;
    Placement *placement = ARENA_NEW(plan->arena, Placement);
    placement->statement = *statement;
    VEC_PUSH(plan->arena, &s.tiling->placements, placement);
    VEC_PUSH(plan->arena, &s.order, placement);
  }
  qsort(s.order.items, s.order.count, sizeof(Placement *), compare_work);
  s.tiling->main = s.order.items[0];
  qsort_r(s.order.items, s.order.count, sizeof(Placement *), compare_distance,
          (void *)s.tiling->main->statement);
  VEC_EACH (dependence, &plan->dependences)
    if ((*dependence)->level >= outer &&
        members & statement_bit((*dependence)->source->statement) &&
        members & statement_bit((*dependence)->target->statement))
      VEC_PUSH(plan->arena, &s.dependences, *dependence);
  return s;
}

// A block's counter can go if the point decides it, and alike for all statements at that point.
static bool drop_blocks(Plan *plan, Tiling *tiling) {
  VEC_EACH (entry, &tiling->placements) {
    Placement *placement = *entry;
    const Statement *statement = placement->statement;
    isl_set *instances = isl_set_copy(statement->domain);
    // That a size is even, say, is for the context to tell.
    if (isl_set_involves_locals(instances) == isl_bool_true)
      instances = isl_set_gist_params(instances, isl_set_copy(plan->nest->context));
    bool has_blocks = false, is_alike = statement->loop == tiling->main->statement->loop;
    for (const Loop *loop = statement->loop; loop->depth > tiling->outer; loop = loop->parent) {
      has_blocks |= loop->is_block;
      is_alike &= loop->is_block || placement_leads_with(placement, loop);
      if (loop->is_block)
        instances = isl_set_fix_si(isl_set_eliminate(instances, isl_dim_set, loop->depth - 1, 1),
                                   isl_dim_set, loop->depth - 1, 0);
    }
    for (int axis = 0; axis < tiling->depth; axis++)
      is_alike &= poly_equal(placement->rows[axis], tiling->main->rows[axis]);
    placement->instances = keep_set(plan->sets, instances);
    if (has_blocks && !is_alike)
      return false;
  }
  return true;
}

Tiling *find_band(Plan *plan, uint64_t members, int outer) {
  Search s = begin_search(plan, members, outer);
  Tiling *tiling = s.tiling;
  const Loop *innermost = tiling->main->statement->loop;
  for (int depth = outer + 1; depth <= innermost->depth && tiling->depth < BAND_MAX_DEPTH; depth++)
    if (!is_tiny_from(innermost, loop_at_depth(innermost, depth)) &&
        !loop_at_depth(innermost, depth)->is_block && !sets_failed(plan->sets))
      add_axis(&s, loop_at_depth(innermost, depth));
  for (; tiling->depth; tiling->depth--) {
    measure_links(&s);
    if (find_parts(plan, tiling))
      return drop_blocks(plan, tiling) ? tiling : NULL;
    VEC_EACH (placement, &tiling->placements)
      (*placement)->leads[tiling->depth - 1] = NULL;
  }
  return NULL;
}
