// Reads subscripts that are linear except at an array's edges, where they are clamped or wrap
// around. Such a value counts as an unknown within its range, which usually equals a polynomial:
//
//   x < 0 ? 0 : x >= n ? n - 1 : x    =>    from 0 to n - 1; is x where 0 <= x < n
#include "passes/nest/reader.h"

#include <inttypes.h>
#include <limits.h>

static void counters_of(Reader *r, const Loop *loop, Poly *counters) {
  for (; loop->depth; loop = loop->parent)
    counters[loop->depth - 1] = poly_of_counter(r->arena, loop);
}

// The lower, the more it looks like the plain subscript; INT_MAX for one that does not move.
static int oddness(Poly piece) {
  int score = 0;
  if (!poly_is_affine(piece) || !poly_has_counters(piece))
    return INT_MAX;
  VEC_EACH (addend, &piece->addends)
    score += addend->counter ? 4 * (addend->factor < 0) : addend->monomial.degree;
  return score;
}

typedef struct Choice {
  Reader *r;
  Poly counters[NEST_MAX_DEPTH], usual;
  isl_set *where;
} Choice;

static isl_stat consider_piece(isl_set *where, isl_aff *value, void *user) {
  Choice *choice = user;
  bool is_whole = isl_aff_involves_locals(value) == isl_bool_false;
  isl_constraint *constraint = isl_inequality_from_aff(value);
  Poly piece = is_whole && constraint
                   ? poly_of_constraint(choice->r->sets, constraint, choice->counters)
                   : NULL;
  isl_constraint_free(constraint);
  keep_set(choice->r->sets, where);
  if (oddness(piece) < oddness(choice->usual)) {
    choice->usual = piece;
    choice->where = where;
  }
  return isl_stat_ok;
}

static bool find_range(Reader *r, Edge *edge, isl_pw_aff *function) {
  Poly value = poly_of_counter(r->arena, &edge->range);
  Polys bounds = {0};
  set_inequalities(r->sets, keep_set(r->sets, isl_map_range(isl_map_from_pw_aff(function))), &value,
                   &bounds);
  VEC_EACH (bound, &bounds) {
    Poly rest = poly_coefficient(r->arena, *bound, NULL);
    if (poly_factor(*bound, &edge->range) == 1)
      edge->range.start = poly_scale(r->arena, rest, -1);
    if (poly_factor(*bound, &edge->range) == -1)
      edge->range.end = poly_shift(r->arena, rest, 1);
  }
  return edge->range.start && edge->range.end;
}

static bool read_choice(Reader *r, Edge *edge, Needs *needs) {
  const Loop *loop = &reader_loop_of(r, edge->value)->loop;
  isl_set *domain = reader_node_of(r, edge->value)->domain;
  isl_pw_aff *function = function_of_value(r, edge->value, loop, needs);
  if (!function)
    return false;
  function = isl_pw_aff_coalesce(isl_pw_aff_intersect_domain(function, isl_set_copy(domain)));
  Choice choice = {.r = r};
  counters_of(r, loop, choice.counters);
  isl_pw_aff_foreach_piece(function, consider_piece, &choice);
  edge->usual = choice.usual;
  if (!find_range(r, edge, function) || !choice.usual)
    return false;
  isl_set *inside =
      isl_set_coalesce(isl_set_gist(isl_set_copy(choice.where), isl_set_copy(domain)));
  return set_inequalities(r->sets, keep_set(r->sets, inside), choice.counters, &edge->inside);
}

static int64_t distance_from_zero(Poly poly) {
  int64_t distance = 0;
  VEC_EACH (addend, &poly->addends)
    distance += addend->counter ? 0 : imaxabs(addend->factor) << (addend->monomial.degree ? 12 : 0);
  return distance;
}

// (i + n - 1) % n is usually i - 1.
static bool read_remainder(Reader *r, Edge *edge, Needs *needs) {
  enum { MAX_TURNS = 2 };
  Arena *arena = r->arena;
  const Loop *loop = &reader_loop_of(r, edge->value)->loop;
  Count operands[2];
  for (int i = 0; i < COUNT_OF(operands); i++) {
    operands[i] = count_of(r, LLVMGetOperand(edge->value, i), loop);
    operands[i] = count_interpreted(r, operands[i], LLVMTypeOf(edge->value), false);
    needs_append(r, needs, &operands[i].needs);
  }
  Poly dividend = operands[0].poly, divisor = operands[1].poly;
  if (!poly_is_affine(dividend) || !poly_is_affine(divisor) || poly_has_counters(divisor))
    return false;
  for (int i = 0; i < COUNT_OF(operands); i++) {
    Count as_signed = count_of(r, LLVMGetOperand(edge->value, i), loop);
    as_signed = count_interpreted(r, as_signed, LLVMTypeOf(edge->value), true);
    needs_append(r, needs, &as_signed.needs);
  }
  edge->usual = dividend;
  for (int turns = 1; turns <= MAX_TURNS; turns++) {
    Poly lower = poly_add(arena, dividend, -turns, divisor);
    if (poly_is_affine(lower) && distance_from_zero(lower) < distance_from_zero(edge->usual))
      edge->usual = lower;
  }
  edge->range.start = poly_of_constant(arena, 0);
  edge->range.end = divisor;
  VEC_PUSH(arena, &edge->inside, edge->usual);
  VEC_PUSH(arena, &edge->inside, poly_add(arena, poly_shift(arena, divisor, -1), -1, edge->usual));
  return poly_is_affine(VEC_LAST(&edge->inside));
}

Count count_of_edge(Reader *r, Value value) {
  LLVMOpcode opcode = ir_opcode(value);
  bool is_remainder = opcode == LLVMSRem || opcode == LLVMURem;
  if (r->edges.count == NEST_MAX_EDGES || !ir_is_kind(LLVMTypeOf(value), LLVMIntegerTypeKind) ||
      (!is_remainder && opcode != LLVMSelect && opcode != LLVMCall))
    return (Count){0};
  Edge *edge = ARENA_NEW(r->arena, Edge);
  *edge = (Edge){{.depth = NEST_MAX_DEPTH + 1 + r->edges.count}, .value = value};
  Count count = {poly_of_counter(r->arena, &edge->range), .is_exact = true};
  r->allows_edges = false;
  bool is_read = (is_remainder ? read_remainder : read_choice)(r, edge, &count.needs);
  r->allows_edges = true;
  if (!is_read)
    return (Count){0};
  VEC_PUSH(r->arena, &r->edges, edge);
  return count;
}

void access_settle_edges(Reader *r, Access *access) {
  for (int i = 0; i < access->array->rank; i++) {
    access->exact[i] = access->subscripts[i];
    VEC_EACH (use, &access->edges)
      access->subscripts[i] =
          poly_substitute(r->arena, access->subscripts[i], &use->edge->range, use->edge->usual);
    if (!poly_is_affine(access->subscripts[i]) ||
        !poly_is_affine(poly_bound(r->arena, access->exact[i], NEST_MAX_DEPTH, false)) ||
        !poly_is_affine(poly_bound(r->arena, access->exact[i], NEST_MAX_DEPTH, true)))
      reader_refuse(r, access->instruction, "an array's dimensions are unclear");
  }
}
