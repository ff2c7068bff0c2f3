// Polynomials as isl's sets and functions, and back. Dimension `depth - 1` of a set is the counter
// of the loop at that depth, and each monomial is a parameter.
//
// As in isl, a function frees an argument marked __isl_take. One that runs out of budget gives
// NULL, which all others pass on; nothing may be built on results until sets_failed has said no.
#ifndef PAGELANE_PASSES_NEST_SETS_H
#define PAGELANE_PASSES_NEST_SETS_H

#include "passes/nest/polynomial.h"

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

typedef struct Parameter {
  Monomial monomial;
  isl_id *id;
} Parameter;

typedef struct Sets {
  Arena *arena;
  isl_ctx *isl;
  VEC(Parameter *) parameters;
  VEC(isl_set *) kept_sets;
  VEC(isl_ast_expr *) kept_expressions;
  VEC(isl_ast_node *) kept_nodes;
  VEC(isl_id *) kept_ids;
} Sets;

Sets sets_create(Arena *arena);
void sets_dispose(Sets *sets);
bool sets_failed(const Sets *sets);
// After this, isl is no longer stopped for doing too much.
void sets_lift_budget(Sets *sets);

// Each is freed with `sets`.
isl_set *keep_set(Sets *sets, __isl_take isl_set *set);
isl_ast_expr *keep_expression(Sets *sets, __isl_take isl_ast_expr *expression);
isl_ast_node *keep_node(Sets *sets, __isl_take isl_ast_node *node);
isl_id *keep_id(Sets *sets, const char *name, void *user);

const Parameter *sets_parameter(Sets *sets, const Monomial *monomial);
// NULL if `id` stands for something else.
const Parameter *parameter_of(isl_id *id);

__isl_give isl_set *set_of_all(Sets *sets, int dimensions);
int set_dimensions(isl_set *set);
// Adds unbounded dimensions, or projects out the last.
__isl_give isl_set *set_resize(__isl_take isl_set *set, int dimensions);
// On sets of `dimensions`, whose counters start at dimension `offset`. `poly` is affine.
__isl_give isl_aff *aff_of_poly(Sets *sets, Poly poly, int dimensions, int offset);
__isl_give isl_set *set_where_nonnegative(Sets *sets, __isl_take isl_set *set, Poly poly);
__isl_give isl_set *set_where_zero(Sets *sets, __isl_take isl_set *set, Poly poly);
// The values that `polys` take together on `set`, after the first `outer` counters.
__isl_give isl_set *set_image(Sets *sets, isl_set *set, int outer, const Poly *polys, int count);
bool set_has_points(__isl_take isl_set *set);
// The least value of `function` for any parameters, or INT64_MIN; INT64_MAX on an empty set.
int64_t set_least(isl_set *set, __isl_take isl_aff *function);

// `counters` has a polynomial for each dimension of the constraint's set, which has no divisions.
Poly poly_of_constraint(Sets *sets, isl_constraint *constraint, const Poly *counters);
typedef VEC(Poly) Polys;
// Polynomials that are at least 0 on all of `set`. Says whether they describe it exactly.
bool set_inequalities(Sets *sets, isl_set *set, const Poly *counters, Polys *inequalities);

#endif
