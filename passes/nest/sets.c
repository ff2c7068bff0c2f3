// The bridge between polynomials and isl.
#include "passes/nest/sets.h"

#include "passes/nest/nest.h"

#include <isl/ilp.h>
#include <isl/options.h>
#include <string.h>

// isl counts allocations and pivots; this many take under a second.
enum { BUDGET = 1200000 };
static const char parameter_name[] = "p";

Sets sets_create(Arena *arena) {
  isl_ctx *isl = isl_ctx_alloc();
  isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(isl, BUDGET);
  return (Sets){.arena = arena, .isl = isl};
}

void sets_dispose(Sets *sets) {
  VEC_EACH (set, &sets->kept_sets)
    isl_set_free(*set);
  VEC_EACH (expression, &sets->kept_expressions)
    isl_ast_expr_free(*expression);
  VEC_EACH (node, &sets->kept_nodes)
    isl_ast_node_free(*node);
  VEC_EACH (id, &sets->kept_ids)
    isl_id_free(*id);
  isl_ctx_free(sets->isl);
}

bool sets_failed(const Sets *sets) { return isl_ctx_last_error(sets->isl) != isl_error_none; }

void sets_lift_budget(Sets *sets) { isl_ctx_set_max_operations(sets->isl, 0); }

isl_set *keep_set(Sets *sets, isl_set *set) {
  VEC_PUSH(sets->arena, &sets->kept_sets, set);
  return set;
}

isl_ast_expr *keep_expression(Sets *sets, isl_ast_expr *expression) {
  VEC_PUSH(sets->arena, &sets->kept_expressions, expression);
  return expression;
}

isl_ast_node *keep_node(Sets *sets, isl_ast_node *node) {
  VEC_PUSH(sets->arena, &sets->kept_nodes, node);
  return node;
}

isl_id *keep_id(Sets *sets, const char *name, void *user) {
  VEC_PUSH(sets->arena, &sets->kept_ids, isl_id_alloc(sets->isl, name, user));
  return VEC_LAST(&sets->kept_ids);
}

const Parameter *sets_parameter(Sets *sets, const Monomial *monomial) {
  VEC_EACH (known, &sets->parameters)
    if (monomial_equal(&(*known)->monomial, monomial))
      return *known;
  Parameter *parameter = ARENA_NEW(sets->arena, Parameter);
  const char *name = arena_format(sets->arena, "%s%d", parameter_name, sets->parameters.count);
  *parameter = (Parameter){*monomial, keep_id(sets, name, parameter)};
  VEC_PUSH(sets->arena, &sets->parameters, parameter);
  return parameter;
}

const Parameter *parameter_of(isl_id *id) {
  return id && *isl_id_get_name(id) == *parameter_name ? isl_id_get_user(id) : NULL;
}

isl_set *set_of_all(Sets *sets, int dimensions) {
  return isl_set_universe(isl_space_set_alloc(sets->isl, 0, dimensions));
}

int set_dimensions(isl_set *set) { return set ? isl_set_dim(set, isl_dim_set) : 0; }

isl_set *set_resize(isl_set *set, int dimensions) {
  int present = set_dimensions(set);
  if (dimensions >= present)
    return isl_set_add_dims(set, isl_dim_set, dimensions - present);
  return isl_set_project_out(set, isl_dim_set, dimensions, present - dimensions);
}

isl_aff *aff_of_poly(Sets *sets, Poly poly, int dimensions, int offset) {
  isl_space *space = isl_space_set_alloc(sets->isl, 0, dimensions);
  VEC_EACH (addend, &poly->addends)
    if (addend->monomial.degree)
      space =
          isl_space_add_param_id(space, isl_id_copy(sets_parameter(sets, &addend->monomial)->id));
  isl_aff *aff = isl_aff_zero_on_domain_space(space);
  int parameters = 0;
  VEC_EACH (addend, &poly->addends) {
    isl_val *factor = isl_val_int_from_si(sets->isl, addend->factor);
    if (addend->counter)
      aff =
          isl_aff_set_coefficient_val(aff, isl_dim_in, offset + addend->counter->depth - 1, factor);
    else if (addend->monomial.degree)
      aff = isl_aff_set_coefficient_val(aff, isl_dim_param, parameters++, factor);
    else
      aff = isl_aff_set_constant_val(aff, factor);
  }
  return aff;
}

isl_set *set_where_nonnegative(Sets *sets, isl_set *set, Poly poly) {
  isl_aff *aff = aff_of_poly(sets, poly, set_dimensions(set), 0);
  return isl_set_intersect(
      set, isl_set_from_basic_set(isl_basic_set_from_constraint(isl_inequality_from_aff(aff))));
}

isl_set *set_where_zero(Sets *sets, isl_set *set, Poly poly) {
  isl_aff *aff = aff_of_poly(sets, poly, set_dimensions(set), 0);
  return isl_set_intersect(set, isl_set_from_basic_set(isl_aff_zero_basic_set(aff)));
}

isl_set *set_image(Sets *sets, isl_set *set, int outer, const Poly *polys, int count) {
  int dimensions = set_dimensions(set);
  isl_map *map = isl_map_from_domain(isl_set_copy(set));
  map = isl_map_add_dims(map, isl_dim_out, outer);
  for (int i = 0; i < outer; i++)
    map = isl_map_equate(map, isl_dim_in, i, isl_dim_out, i);
  for (int i = 0; i < count; i++)
    map = isl_map_flat_range_product(map,
                                     isl_map_from_aff(aff_of_poly(sets, polys[i], dimensions, 0)));
  return isl_map_range(map);
}

bool set_has_points(isl_set *set) {
  bool has_points = isl_set_is_empty(set) == isl_bool_false;
  isl_set_free(set);
  return has_points;
}

int64_t set_least(isl_set *set, isl_aff *function) {
  isl_val *least = isl_set_min_val(set, function);
  int64_t result = INT64_MIN;
  if (isl_val_is_nan(least) == isl_bool_true)
    result = INT64_MAX;
  else if (isl_val_is_int(least) == isl_bool_true && isl_val_cmp_si(least, -(1LL << 62)) > 0 &&
           isl_val_cmp_si(least, 1LL << 62) < 0)
    result = isl_val_get_num_si(least);
  isl_val_free(least);
  isl_aff_free(function);
  return result;
}

static int64_t take_integer(isl_val *value) {
  int64_t integer = isl_val_get_num_si(value);
  isl_val_free(value);
  return integer;
}

Poly poly_of_constraint(Sets *sets, isl_constraint *constraint, const Poly *counters) {
  Arena *arena = sets->arena;
  isl_space *space = isl_constraint_get_space(constraint);
  Poly poly = poly_of_constant(arena, take_integer(isl_constraint_get_constant_val(constraint)));
  for (int i = 0; i < isl_space_dim(space, isl_dim_set); i++)
    poly = poly_add(arena, poly,
                    take_integer(isl_constraint_get_coefficient_val(constraint, isl_dim_set, i)),
                    counters[i]);
  for (int i = 0; i < isl_space_dim(space, isl_dim_param); i++) {
    isl_id *id = isl_space_get_dim_id(space, isl_dim_param, i);
    int64_t factor = take_integer(isl_constraint_get_coefficient_val(constraint, isl_dim_param, i));
    if (factor && parameter_of(id))
      poly = poly_add(arena, poly, factor,
                      poly_of_addend(arena, (Addend){1, NULL, parameter_of(id)->monomial}));
    isl_id_free(id);
  }
  isl_space_free(space);
  return poly;
}

bool set_inequalities(Sets *sets, isl_set *set, const Poly *counters, Polys *inequalities) {
  isl_basic_set *hull = isl_set_simple_hull(isl_set_remove_divs(isl_set_copy(set)));
  hull = isl_basic_set_remove_redundancies(hull);
  isl_constraint_list *list = isl_basic_set_get_constraint_list(hull);
  bool is_exact = true;
  for (int i = 0; i < isl_constraint_list_size(list); i++) {
    isl_constraint *constraint = isl_constraint_list_get_at(list, i);
    Poly poly = poly_of_constraint(sets, constraint, counters);
    is_exact &= poly_is_affine(poly);
    if (poly_is_affine(poly))
      VEC_PUSH(sets->arena, inequalities, poly);
    if (poly_is_affine(poly) && isl_constraint_is_equality(constraint) == isl_bool_true)
      VEC_PUSH(sets->arena, inequalities, poly_scale(sets->arena, poly, -1));
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(list);
  isl_set *convex = isl_set_from_basic_set(hull);
  is_exact = is_exact && isl_set_is_subset(convex, set) == isl_bool_true;
  isl_set_free(convex);
  return is_exact;
}
