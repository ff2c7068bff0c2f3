// Divides a nest into bands, and the loops that must stay in order around them.
//
// Statements first go apart wherever dependences allow, since each group may then find a deeper
// band. Neighbours that use the same array join again if the band stays as deep.
#include "passes/tile/costs.h"

#include <string.h>
#include <sys/param.h>

static Statements statements_among(Plan *plan, uint64_t members) {
  Statements statements = {0};
  VEC_EACH (statement, &plan->nest->statements)
    if (members & statement_bit(*statement))
      VEC_PUSH(plan->arena, &statements, *statement);
  return statements;
}

static uint64_t members_of(const Step *step) {
  uint64_t members = 0;
  VEC_EACH (statement, &step->statements)
    members |= statement_bit(*statement);
  return members;
}

static Components components_within(Plan *plan, uint64_t members, int outer) {
  Graph graph = {0};
  VEC_EACH (entry, &plan->dependences) {
    const Array *array = (*entry)->source->array;
    // A variable has one element at a time, so its users stay in one iteration of its loop.
    if ((*entry)->level >= outer)
      graph_add(&graph, *entry, array_is_variable(array) && array->home->depth > outer);
  }
  return graph_components(plan->arena, &graph, members);
}

static int inner_loops(const Tiling *tiling) {
  int most = 0;
  VEC_EACH (placement, &tiling->placements)
    most = MAX(most, placement_inner_loops(tiling, *placement));
  return most;
}

static bool is_complete(const Tiling *tiling) { return !inner_loops(tiling); }

// The deepest band directly within `step`.
static const Tiling *deepest_band(const Step *step) {
  const Tiling *deepest = NULL;
  VEC_EACH (inner, &step->steps) {
    const Tiling *tiling = (*inner)->tiling ? (*inner)->tiling : deepest_band(*inner);
    if (tiling && (!deepest || instances_of(tiling->main->statement, 0) >
                                   instances_of(deepest->main->statement, 0)))
      deepest = tiling;
  }
  return deepest;
}

static bool is_skewed(const Tiling *tiling) {
  for (int axis = 0; axis < tiling->depth; axis++)
    if (tiling->band.axes[axis].is_skewed)
      return true;
  return false;
}

static void fill_step(Plan *plan, Step *step, uint64_t members, int outer);

// A unit needs no tiles, so a band is worth no more than the order that it allows its loops.
static Step *cheaper_step(Plan *plan, Step *in_order, Tiling *band, int outer) {
  Step *tiled = ARENA_NEW(plan->arena, Step);
  *tiled = (Step){in_order->statements, .tiling = band};
  if (band && !arrange_bands(plan, tiled))
    band = NULL;
  if (band && band->depth == 1 && is_complete(band))
    return tiled;
  in_order->loop = loop_at_depth(in_order->statements.items[0]->loop, outer + 1);
  fill_step(plan, in_order, members_of(in_order), outer + 1);
  // Between equals, a plain band is the better, since it may join its neighbours.
  double bias = band && is_complete(band) && !is_skewed(band) ? 0.98 : 1.05;
  bool keeps_order = !band || (arrange_bands(plan, in_order) &&
                               cycles_staged(plan, in_order) < bias * cycles_staged(plan, tiled));
  return keeps_order ? in_order : tiled;
}

static Step *step_for(Plan *plan, uint64_t members, int outer) {
  Step *step = ARENA_NEW(plan->arena, Step);
  step->statements = statements_among(plan, members);
  const Loop *loop = step->statements.items[0]->loop;
  if (loop->depth == outer)
    return step;
  Tiling *band = find_band(plan, members, outer);
  if (plan->target.is_direct)
    return cheaper_step(plan, step, band, outer);
  if (!band || !is_complete(band)) {
    fill_step(plan, step, members, outer + 1);
    const Tiling *within = deepest_band(step);
    if (!band || (within && within->depth + is_complete(within) > band->depth)) {
      step->loop = loop_at_depth(loop, outer + 1);
      return step;
    }
    step->steps.count = 0;
  }
  step->tiling = band;
  return step;
}

// Whether `part` has an element for each point, so that a second pass would fetch it all again.
static bool fills_space(const Tiling *tiling, const PartPlan *part) {
  int moved = 0;
  for (int axis = 0; axis < tiling->depth; axis++)
    moved += part_moves_along(part, axis);
  return moved == tiling->depth && part->array->rank >= tiling->depth;
}

static bool gain_from_joining(const Tiling *left, const Tiling *right) {
  const Tiling *deeper = left->depth >= right->depth ? left : right;
  VEC_EACH (mine, &deeper->parts)
    VEC_EACH (theirs, &(deeper == left ? right : left)->parts)
      if ((*mine)->array == (*theirs)->array &&
          (left->depth == right->depth ? fills_space(deeper, *mine) : (*mine)->is_written))
        return true;
  return false;
}

// Those in arrays as large as the band, which could then not be copied.
static int clashes(const Tiling *tiling) {
  int count = 0;
  VEC_EACH (link, &tiling->links)
    count += link->is_clash && link->dependence->source->array->rank >= tiling->depth;
  return count;
}

// Moves the statements of `first` into `second`.
static bool join(Plan *plan, const Step *first, Step *second, int outer) {
  const Tiling *left = first->tiling, *right = second->tiling;
  if (!left || !right || !gain_from_joining(left, right))
    return false;
  uint64_t members = members_of(first) | members_of(second);
  Tiling *joint = find_band(plan, members, outer);
  if (!joint || joint->depth < MAX(left->depth, right->depth) ||
      inner_loops(joint) > MAX(inner_loops(left), inner_loops(right)) ||
      is_skewed(joint) > (is_skewed(left) || is_skewed(right)) ||
      (left->depth == right->depth && clashes(joint) > clashes(left) + clashes(right)))
    return false;
  Step both = {.tiling = joint};
  if (plan->target.is_direct && (!arrange_bands(plan, &both) ||
                                 cycles_staged(plan, &both) > 1.02 * (cycles_staged(plan, first) +
                                                                      cycles_staged(plan, second))))
    return false;
  second->statements = statements_among(plan, members);
  second->tiling = joint;
  return true;
}

static bool leads_to(const Plan *plan, uint64_t sources, uint64_t targets, int outer) {
  VEC_EACH (dependence, &plan->dependences)
    if ((*dependence)->level >= outer &&
        sources & statement_bit((*dependence)->source->statement) &&
        targets & statement_bit((*dependence)->target->statement))
      return true;
  return false;
}

// An earlier step may pass those between, if none of them depends on it.
static void join_last(Plan *plan, Step *step, int outer) {
  enum { MAX_PASSED = 4 };
  Step **steps = step->steps.items, *last = VEC_LAST(&step->steps);
  uint64_t between = 0;
  for (int i = step->steps.count - 2, passed = 0; i >= 0 && passed <= MAX_PASSED; i--) {
    if (!leads_to(plan, members_of(steps[i]), between, outer) &&
        join(plan, steps[i], last, outer)) {
      memmove(steps + i, steps + i + 1, (--step->steps.count - i) * sizeof *steps);
    } else {
      between |= members_of(steps[i]);
      passed++;
    }
  }
}

static void fill_step(Plan *plan, Step *step, uint64_t members, int outer) {
  Components components = components_within(plan, members, outer);
  VEC_EACH (component, &components) {
    VEC_PUSH(plan->arena, &step->steps, step_for(plan, *component, outer));
    join_last(plan, step, outer);
  }
}

void find_steps(Plan *plan, Step *root) {
  root->statements = plan->nest->statements;
  fill_step(plan, root, members_of(root), 0);
}
