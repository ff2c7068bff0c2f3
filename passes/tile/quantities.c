// Bounds and conditions, in a form that can be computed at run time.
#include "passes/tile/plan.h"

#include <isl/ast_build.h>

Sample sample_of_access(const Access *access, Poly poly) {
  const Statement *statement = access->statement;
  return (Sample){access->domain, statement->is_rectangular && access->domain == statement->domain,
                  poly};
}

static Quantity *add_quantity(Plan *plan, Quantity quantity) {
  Quantity *added = ARENA_NEW(plan->arena, Quantity);
  *added = quantity;
  return added;
}

Quantity *quantity_of_poly(Plan *plan, Poly poly) {
  return add_quantity(plan, (Quantity){QUANTITY_POLY, .poly = poly});
}

isl_set *set_within_loops(Plan *plan, isl_set *set, int outer) {
  int parameters = set ? isl_set_dim(set, isl_dim_param) : 0;
  set = isl_set_move_dims(set, isl_dim_param, parameters, isl_dim_set, 0, outer);
  for (int i = 0; i < outer; i++)
    set = isl_set_set_dim_id(set, isl_dim_param, parameters + i,
                             isl_id_copy(plan->names.counters[i]));
  return set;
}

isl_ast_expr *expression_of_condition(Plan *plan, isl_set *parameters, isl_set *known) {
  if (known)
    parameters = isl_set_gist(parameters, isl_set_copy(known));
  parameters = isl_set_coalesce(parameters);
  if (isl_set_plain_is_universe(parameters) == isl_bool_true) {
    isl_set_free(parameters);
    return NULL;
  }
  isl_ast_build *build =
      isl_ast_build_from_context(isl_set_universe(isl_set_get_space(parameters)));
  isl_ast_expr *expression = isl_ast_build_expr_from_set(build, parameters);
  isl_ast_build_free(build);
  return keep_expression(plan->sets, expression);
}

// It is used only where it is defined.
static const Quantity *quantity_of_function(Plan *plan, isl_pw_aff *function) {
  function =
      isl_pw_aff_coalesce(isl_pw_aff_gist_params(function, isl_set_copy(plan->nest->context)));
  isl_ast_build *build = isl_ast_build_from_context(
      isl_set_universe(isl_space_params(isl_pw_aff_get_space(function))));
  isl_ast_expr *expression = isl_ast_build_expr_from_pw_aff(build, function);
  isl_ast_build_free(build);
  return add_quantity(
      plan, (Quantity){QUANTITY_EXPRESSION, .expression = keep_expression(plan->sets, expression)});
}

static bool has_counters_within(Poly poly, int outer) {
  VEC_EACH (addend, &poly->addends)
    if (addend->counter && addend->counter->depth > outer)
      return true;
  return false;
}

static void include_bound(Plan *plan, Quantity *extreme, Poly bound) {
  VEC_EACH (known, &extreme->operands) {
    int64_t above;
    if (!poly_distance(plan->arena, bound, (*known)->poly, &above))
      continue;
    if ((above > 0) == (extreme->kind == QUANTITY_MAX))
      *known = quantity_of_poly(plan, bound);
    return;
  }
  VEC_PUSH(plan->arena, &extreme->operands, quantity_of_poly(plan, bound));
}

// Without isl, where every loop in a sample certainly runs from its start to its end.
static const Quantity *plain_extreme(Plan *plan, int outer, const Samples *samples, bool is_upper) {
  Quantity *extreme =
      add_quantity(plan, (Quantity){.kind = is_upper ? QUANTITY_MAX : QUANTITY_MIN});
  VEC_EACH (sample, samples) {
    Poly bound = poly_bound(plan->arena, sample->poly, outer, is_upper);
    if (!bound || !sample->is_rectangular)
      return NULL;
    include_bound(plan, extreme, bound);
  }
  return extreme->operands.count == 1 ? extreme->operands.items[0] : extreme;
}

const Quantity *quantity_extreme(Plan *plan, int outer, const Samples *samples, bool is_upper) {
  const Quantity *plain = plain_extreme(plan, outer, samples, is_upper);
  if (plain)
    return plain;
  isl_set *values = NULL;
  VEC_EACH (sample, samples) {
    bool is_new = true;
    for (const Sample *earlier = samples->items; earlier < sample; earlier++)
      is_new &= earlier->domain != sample->domain || !poly_equal(earlier->poly, sample->poly);
    if (!is_new)
      continue;
    isl_set *more = set_image(plan->sets, sample->domain, outer, &sample->poly, 1);
    values = values ? isl_set_union(values, more) : more;
  }
  values = isl_set_coalesce(set_within_loops(plan, values, outer));
  isl_pw_aff *extreme = is_upper ? isl_set_dim_max(values, 0) : isl_set_dim_min(values, 0);
  isl_set *nowhere = isl_set_complement(isl_pw_aff_domain(isl_pw_aff_copy(extreme)));
  isl_pw_aff *empty =
      isl_pw_aff_val_on_domain(nowhere, isl_val_int_from_si(plan->sets->isl, -is_upper));
  return quantity_of_function(plan, isl_pw_aff_union_add(extreme, empty));
}

Sample sample_of_offset(const Access *access, Poly offset, int outer) {
  Sample sample = sample_of_access(access, offset);
  sample.is_rectangular |= !has_counters_within(offset, outer);
  return sample;
}

const Quantity *quantity_end_address(Plan *plan, int outer, const Array *array, isl_set *elements,
                                     bool is_upper) {
  Quantity *address = add_quantity(plan, (Quantity){QUANTITY_ADDRESS, .array = array});
  if (!elements)
    return address;
  elements = set_within_loops(plan, isl_set_copy(elements), outer);
  isl_pw_multi_aff *end =
      is_upper ? isl_set_lexmax_pw_multi_aff(elements) : isl_set_lexmin_pw_multi_aff(elements);
  for (int i = 0; i < array->rank; i++)
    VEC_PUSH(plan->arena, &address->operands,
             quantity_of_function(plan, isl_pw_multi_aff_get_at(end, i)));
  isl_pw_multi_aff_free(end);
  return address;
}

Slot tiling_slot(Plan *plan, Tiling *tiling, const Quantity *quantity) {
  for (int slot = 0; quantity->kind == QUANTITY_POLY && slot < tiling->values.count; slot++)
    if (poly_equal(tiling->values.items[slot]->poly, quantity->poly))
      return (Slot)slot;
  VEC_PUSH(plan->arena, &tiling->values, quantity);
  return (Slot)(tiling->values.count - 1);
}
