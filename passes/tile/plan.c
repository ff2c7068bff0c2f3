// Plans a nest: finds its bands and their kernels, and if they gain, works out all that the staged
// code computes at run time.
#include "passes/tile/plan.h"

static void name_values(Plan *plan) {
  Names *names = &plan->names;
  struct {
    isl_id **ids;
    int count;
    const char *prefix;
  } lists[] = {{names->counters, NEST_MAX_DEPTH, "outer"},
               {names->iterators, MAX_ITERATORS, "c"},
               {names->first, BAND_MAX_DEPTH, "first"},
               {names->last, BAND_MAX_DEPTH, "last"},
               {names->present, BAND_MAX_DOMAINS, "has"}};
  for (int i = 0; i < COUNT_OF(lists); i++)
    for (int k = 0; k < lists[i].count; k++)
      lists[i].ids[k] =
          keep_id(plan->sets, arena_format(plan->arena, "%s%d", lists[i].prefix, k), NULL);
}

bool arrange_bands(Plan *plan, const Step *step) {
  VEC_EACH (inner, &step->steps)
    if (!arrange_bands(plan, *inner))
      return false;
  Tiling *tiling = step->tiling;
  if (!tiling || tiling->pieces[KERNEL_GENERAL])
    return true;
  if (!find_domains(plan, tiling))
    return false;
  if (!plan->target.is_direct)
    find_copyable_parts(plan, tiling);
  choose_kernels(plan, tiling);
  return true;
}

bool is_checked_in_line(const Plan *plan) {
  enum { MAX_ARRAYS = 16 };
  int count = plan->nest->lookups.count;
  VEC_EACH (array, &plan->nest->arrays) {
    if ((*array)->tables)
      return false;
    count += !array_is_variable(*array);
  }
  return plan->target.is_direct && count <= MAX_ARRAYS;
}

static bool finish_step(Plan *plan, Step *step, int outer, isl_set *known) {
  isl_set *reached = NULL;
  Samples counters = {0};
  VEC_EACH (statement, &step->statements) {
    isl_set *more = set_resize(isl_set_copy((*statement)->domain), outer);
    reached = reached ? isl_set_union(reached, more) : more;
    if (step->loop)
      VEC_PUSH(plan->arena, &counters,
               sample_of_access((*statement)->write, poly_of_counter(plan->arena, step->loop)));
  }
  reached = isl_set_params(set_within_loops(plan, reached, outer));
  if (outer)
    step->condition = expression_of_condition(plan, reached, known);
  else
    isl_set_free(reached);
  if (step->loop) {
    step->first = quantity_extreme(plan, outer, &counters, false);
    step->last = quantity_extreme(plan, outer, &counters, true);
  }
  VEC_EACH (inner, &step->steps)
    if (!finish_step(plan, *inner, outer + (step->loop != NULL), known))
      return false;
  Tiling *tiling = step->tiling;
  if (tiling && !tiling->is_direct && !describe_band(plan, tiling))
    return false;
  for (KernelKind kind = 0; tiling && kind < KERNEL_KINDS; kind++)
    if (tiling->pieces[kind])
      tiling->kernels[kind] = build_kernel(plan, tiling, kind);
  return true;
}

static const Quantity *extreme_subscript(Plan *plan, const Accesses *accesses, int dimension,
                                         bool is_upper) {
  Samples samples = {0};
  VEC_EACH (entry, accesses) {
    const Access *access = *entry;
    Poly subscript = access->edges.count ? poly_bound(plan->arena, access->exact[dimension],
                                                      NEST_MAX_DEPTH, is_upper)
                                         : access->subscripts[dimension];
    VEC_PUSH(plan->arena, &samples, sample_of_access(access, subscript));
  }
  return quantity_extreme(plan, 0, &samples, is_upper);
}

static bool add_extent(Plan *plan, const Array *array) {
  Accesses accesses = nest_accesses_to(plan->nest, array);
  ExtentPlan extent = {array, .must_nest = array->is_written || map_get(&plan->must_nest, array)};
  if (array->rank && !accesses.count)
    return true;
  for (int i = 0; i < array->rank; i++) {
    extent.first[i] = extreme_subscript(plan, &accesses, i, false);
    extent.last[i] = extreme_subscript(plan, &accesses, i, true);
  }
  VEC_PUSH(plan->arena, &plan->extents, extent);
  // The check follows every pointer in the box of an outer table.
  return array->tables < 2 || tables_are_whole(plan, &accesses);
}

static bool finish(Plan *plan) {
  Nest *nest = plan->nest;
  if (!finish_step(plan, &plan->root, 0, nest->context) ||
      (plan->choice.root && !finish_step(plan, plan->choice.root, 0, nest->context)))
    return false;
  VEC_EACH (array, &nest->arrays)
    if (!array_is_variable(*array) && !add_extent(plan, *array))
      return false;
  plan->valid = expression_of_condition(plan, isl_set_copy(nest->context), NULL);
  VEC_EACH (hoisted, &nest->hoisted)
    VEC_PUSH(plan->arena, &plan->hoisting_conditions,
             hoisted->condition
                 ? expression_of_condition(plan, isl_set_copy(hoisted->condition), NULL)
                 : NULL);
  return true;
}

// Such a variable has no memory of its own but a band's scratch.
static bool has_room_for_private_arrays(const Plan *plan, const Step *step) {
  VEC_EACH (inner, &step->steps)
    if (!has_room_for_private_arrays(plan, *inner))
      return false;
  for (int i = 0; !step->steps.count && i < step->statements.count; i++)
    VEC_EACH (access, &step->statements.items[i]->accesses) {
      const Array *array = (*access)->array;
      if (array_is_variable(array) && array->rank > array->home->depth &&
          (!step->tiling || !use_of(step->tiling, *access)->part->is_scratch))
        return false;
    }
  return true;
}

const char *plan_nest(Plan *plan, Nest *nest, Target target) {
  static const char too_complex[] = "it has too many arrays or bounds to plan; split it";
  *plan = (Plan){nest, nest->arena, nest->sets, .target = target};
  name_values(plan);
  find_dependences(plan);
  find_steps(plan, &plan->root);
  if (!has_room_for_private_arrays(plan, &plan->root))
    return "a work array cannot be kept in tiles";
  const char *obstacle = arrange_bands(plan, &plan->root) ? plan_judge(plan) : too_complex;
  if (obstacle && plan->has_crowded_band)
    return too_complex;
  return obstacle || finish(plan) ? obstacle : too_complex;
}
