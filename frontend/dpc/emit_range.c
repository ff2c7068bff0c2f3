// A sweep that is wholly under guards such as `ID > k` or `dpc_index(0) < n` visits only the VPs
// that can pass them. The guards themselves stay.
#include "frontend/dpc/print.h"

#include "frontend/dpc/uniform.h"

// Which operand is the leading index, or -1 if the term bounds no such index.
static int bounded_side(const Term *test) {
  if (test->kind != TERM_OPERATION || !test->op || !is_any_word(test->op, "< <= > >= =="))
    return -1;
  for (int side = 0; side < 2; side++) {
    const Term *index = term_child(test, side), *bound = term_child(test, !side);
    if (term_is_leading_index(index) && type_is_signed(index->used_as) && term_is_shared(bound) &&
        term_is_safe(bound) && type_size(bound->used_as) <= (long)sizeof(long))
      return side;
  }
  return -1;
}

static void add_bounds(Arena *arena, Terms *bounds, Term *test) {
  if (test->kind == TERM_VARIABLE && test->variable->formula) {
    add_bounds(arena, bounds, test->variable->formula);
  } else if (test->kind == TERM_AND || (test->pattern && is_any_word(test->pattern, "$0 !!$0"))) {
    VEC_EACH (part, &test->children)
      add_bounds(arena, bounds, *part);
  } else if (bounded_side(test) >= 0) {
    VEC_PUSH(arena, bounds, test);
  }
}

static Terms bounds_of(Arena *arena, const Fragment *fragment) {
  Terms bounds = {0};
  if (fragment->mask && fragment->mask->formula)
    add_bounds(arena, &bounds, fragment->mask->formula);
  for (Term *term = fragment->term; term->children.count; term = VEC_LAST(&term->children)) {
    bool is_guard = term->kind == TERM_IF && !term->otherwise;
    if (!is_guard && term->kind != TERM_COMPOUND)
      break;
    for (int index = 0; index < term->children.count - 1; index++)
      if ((!is_guard && term_child(term, index)->kind != TERM_DECLARATION) ||
          term_any(term_child(term, index), term_has_effect))
        return bounds;
    if (is_guard)
      add_bounds(arena, &bounds, term->condition);
  }
  return bounds;
}

// A swap needs every VP's value, and a floating reduction every VP's place in its tree.
static bool may_skip_vps(const Printer *printer, const Step *step) {
  VEC_EACH (combination, &step->combinations)
    if (!fold_is_exact(combination->op, combination->part->type))
      return false;
  VEC_EACH (fragment, &step->fragments)
    if (fragment->term && !bounds_of(printer->arena, fragment).count)
      return false;
  return step->kind == STEP_SWEEP && !step->effects.renamed.count && !printer->program->lockstep;
}

static void emit_bound(Printer *printer, const Term *test) {
  const Domain *domain = printer->region->domain;
  int side = bounded_side(test);
  const char *shape = shape_text(printer, domain);
  bool is_equality = test->op[0] == '=', is_strict = !test->op[1];
  bool is_lower = (test->op[0] == '>') != side;
  for (int upper = 0; upper < 2; upper++) {
    if (!is_equality && upper == is_lower)
      continue;
    put(printer, upper ? "__dpc_b = __dpc_lesser(__dpc_b," : "__dpc_a = __dpc_greater(__dpc_a,");
    put(printer, "__dpc_slice_start(%s, %d, %d", shape,
        term_resolved(term_child(test, side))->kind == TERM_ID ? 1 : domain->rank,
        upper != is_strict);
    emit_offset(printer, term_child(test, !side));
    put(printer, "));");
  }
}

bool emit_range(Printer *printer, const Step *step) {
  const char *shape = shape_text(printer, printer->region->domain);
  if (!may_skip_vps(printer, step))
    return false;
  put(printer, "long __dpc_from = %s.size, __dpc_to = 0;", shape);
  VEC_EACH (fragment, &step->fragments) {
    if (!fragment->term)
      continue;
    Terms bounds = bounds_of(printer->arena, fragment);
    put(printer, "{ long __dpc_a = 0, __dpc_b = %s.size;", shape);
    VEC_EACH (test, &bounds)
      emit_bound(printer, *test);
    put(printer, "__dpc_from = __dpc_lesser(__dpc_from, __dpc_a);"
                 "__dpc_to = __dpc_greater(__dpc_to, __dpc_b); }");
  }
  return true;
}
