// A sweep becomes these loops:
//
//   for each piece of this thread's share
//     for each band of rows, in which no neighbour wraps around from row to row
//       for each run of columns, in which none wraps around at all
//         for each row of the band
//           for each VP of the run: the VP loop
#include "frontend/dpc/print.h"

#include "frontend/dpc/uniform.h"

#include <string.h>

static bool is_worth_promoting(const Step *step, const Member *member) {
  bool in_loop = false, all_own = true;
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.member == member) {
      in_loop |= access->in_loop;
      all_own &= access->place.own;
    }
  return members_include(&step->effects.renamed, member) ||
         (in_loop && all_own && type_is_scalar(member->type) &&
          !clang_isVolatileQualifiedType(member->type));
}

// LLVM cannot tell planes apart, so it would not keep a member in a register through a loop.
static Members members_to_promote(Arena *arena, const Step *step) {
  Members promoted = {0};
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.own && !step->ordered && !members_include(&promoted, access->place.member) &&
        is_worth_promoting(step, access->place.member))
      VEC_PUSH(arena, &promoted, access->place.member);
  return promoted;
}

static bool writes(const Step *step, const Member *member) {
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.member == member && access->mode == MODE_WRITE)
      return true;
  return false;
}

static const char *own_element(Printer *printer, Member *member, bool in_spare) {
  const char *data = data_text(printer, member);
  return arena_format(
      printer->arena, "((%s *)%s)[__dpc_id + %s]", spelling_of(printer, member->type),
      in_spare ? arena_format(printer->arena, "__dpc_spare%d", member->number) : data,
      distance_text(printer, NULL, member));
}

static bool calls_member_function(const Term *term) {
  return term->kind == TERM_CALL && term->function && term->function->kind == FUNCTION_MEMBER;
}

static bool callee_needs_row(const Term *term) {
  return calls_member_function(term) && term->function->summary->uses_coordinates;
}

static bool any_fragment(const Step *step, bool (*test)(const Term *)) {
  VEC_EACH (fragment, &step->fragments)
    if (fragment->term && term_any(fragment->term, test))
      return true;
  return false;
}

// What member functions know of the VP and the sweep. It vanishes when they are inlined.
static void emit_view(Printer *printer, const Step *step) {
  const Domain *domain = printer->region->domain;
  put(printer, "struct __dpc_view_%s __dpc_view[1]; __dpc_view->id = __dpc_id;", domain->tag);
  put(printer, "__dpc_view->shape = %s;", shape_text(printer, domain));
  if (any_fragment(step, callee_needs_row) && domain->rank > 1) {
    printer->sweep->row = true;
    put(printer, "__dpc_view->here = __dpc_here;");
  }
  VEC_EACH (access, &step->effects.accesses) {
    Member *member = access->place.member;
    if (access->callee != FUNCTION_MEMBER || !member || member->domain != domain)
      continue;
    put(printer, "__dpc_view->data[%d] = %s;", member->index, data_text(printer, member));
    if (members_include(&printer->sweep->promoted, member))
      put(printer, "__dpc_view->own[%d] = &__dpc_own%d;", member->index, member->number);
    else if (type_is_scalar(member->type))
      put(printer, "__dpc_view->own[%d] = &%s;", member->index,
          own_element(printer, member, false));
    if (is_constant_neighbour(access->place.vp))
      put(printer, "__dpc_view->distance[%d] = %s;", view_slot(printer, access->place.vp),
          distance_text(printer, access->place.vp, NULL));
  }
}

static void emit_loads(Printer *printer, const Step *step) {
  VEC_EACH (entry, &step->used) {
    const Variable *variable = *entry;
    if (variable_stays_in_plane(variable))
      continue;
    put(printer, "%Y %s", variable->type, variable->printed_name);
    if (variable->stored && !variables_include(&step->fresh, variable))
      put(printer, "= __dpc_plane%d[__dpc_id]", variable->number);
    else if (type_is_scalar(variable->type)) // inactive VPs store it too
      put(printer, "= 0");
    put(printer, ";");
  }
  VEC_EACH (member, &printer->sweep->promoted)
    put(printer, "%Y __dpc_own%d = %s;", (*member)->type, (*member)->number,
        own_element(printer, *member, false));
  VEC_EACH (combination, &step->combinations)
    put(printer, "%Y %s = %s;", combination->part->type, combination->part->name,
        identity_text(printer, combination->op, combination->part->type));
  if (any_fragment(step, calls_member_function))
    emit_view(printer, step);
}

static void emit_stores(Printer *printer, const Step *step) {
  VEC_EACH (variable, &step->used)
    if ((*variable)->stored && !variable_stays_in_plane(*variable) &&
        variables_include(&step->written, *variable))
      put(printer, "__dpc_plane%d[__dpc_id] = %s;", (*variable)->number, (*variable)->printed_name);
  VEC_EACH (member, &printer->sweep->promoted)
    if (writes(step, *member))
      put(printer, "%s = __dpc_own%d;",
          own_element(printer, *member, members_include(&step->effects.renamed, *member)),
          (*member)->number);
  VEC_EACH (combination, &step->combinations)
    put(printer, "__dpc_parts%d[__dpc_id - __dpc_start] = %s;", combination->result->number,
        combination->part->name);
}

static void emit_fragment(Printer *printer, const Fragment *fragment) {
  if (fragment->mask)
    put(printer, "if (%T)", term_of_variable(printer->arena, fragment->term, fragment->mask));
  put(printer, term_is_statement(fragment->term) ? "{ %B }" : "{ (void)%T; }", fragment->term);
  if (fragment->label)
    put(printer, "__dpc_end%d:;", fragment->label);
}

static void emit_one_vp(Printer *printer, const Step *step) {
  emit_loads(printer, step);
  VEC_EACH (fragment, &step->fragments)
    if (fragment->term)
      emit_fragment(printer, fragment);
  if (step->kind == STEP_UNSHIFT)
    print_unshift(printer, step->member);
  emit_stores(printer, step);
}

static void emit_offset(Printer *printer, const Term *offset) {
  long long value;
  if (term_is_integer(offset, &value))
    put(printer, ", %l", (long)value);
  else
    put(printer, ", (long)%T", offset);
}

static void emit_cursor(Printer *printer, const Cursor *cursor, int number) {
  const char *shape = shape_text(printer, printer->region->domain);
  const Term *neighbour = cursor->neighbour;
  put(printer, "long __dpc_distance%d =", number);
  if (!neighbour) {
    put(printer, "0;");
  } else {
    bool is_grid = term_is_op(neighbour, TERM_NEIGHBOUR, "grid");
    put(printer, is_grid ? "__dpc_grid_distance(%s, __dpc_top" : "__dpc_ring_distance(%s", shape);
    put(printer, is_grid && neighbour->children.count == 2 ? ", 0" : "");
    VEC_EACH (offset, &neighbour->children)
      emit_offset(printer, *offset);
    put(printer, ", __dpc_lo, &__dpc_hi);");
  }
  if (cursor->shifted)
    put(printer,
        "__dpc_distance%d = __dpc_ring_distance(%s, __dpc_distance%d + __dpc_shift%d, __dpc_lo,"
        "&__dpc_hi);",
        number, shape, number, cursor->shifted->number);
}

static void emit_border(Printer *printer, const SweepNeeds *needs, const Term *test, int number) {
  bool border_is_first = term_is_shared(term_child(test, 0));
  const char *column = needs->row ? "(__dpc_lo - __dpc_top.start)" : "__dpc_lo";
  // Where the answer changes: just before the border, just after it, or both.
  bool is_order = strchr("<>", test->op[0]);
  bool before = ((test->op[0] == '<') == !test->op[1]) != border_is_first;
  put(printer, "const long __dpc_border%d = __dpc_split(%s", number, column);
  emit_offset(printer, term_child(test, !border_is_first));
  put(printer, ", %d, %d, __dpc_lo, &__dpc_hi); const int __dpc_side%d =", !is_order || before,
      !is_order || !before, number);
  if (border_is_first)
    put(printer, "__dpc_border%d %s %s;", number, test->op, column);
  else
    put(printer, "%s %s __dpc_border%d;", column, test->op, number);
}

// Whether the runs of one row serve the next rows too.
static bool has_bands(const SweepNeeds *needs) {
  VEC_EACH (cursor, &needs->cursors)
    if (cursor->shifted || !term_is_op(cursor->neighbour, TERM_NEIGHBOUR, "grid"))
      return false;
  return !needs->step->ordered;
}

static void open_band(Printer *printer, const SweepNeeds *needs) {
  const char *shape = shape_text(printer, printer->region->domain);
  put(printer,
      "for (long __dpc_first = __dpc_start, __dpc_end, __dpc_rows; __dpc_first < __dpc_stop;"
      "__dpc_first = __dpc_end + (__dpc_rows - 1) * %s.extent[2]) { __dpc_end = __dpc_stop;"
      "const __dpc_row __dpc_top = __dpc_row_of(%s, __dpc_first, &__dpc_end);",
      shape, shape);
  if (!has_bands(needs)) {
    put(printer, "__dpc_rows = 1;");
    return;
  }
  put(printer, "__dpc_rows = __dpc_band(%s, __dpc_top, __dpc_first, __dpc_stop);", shape);
  VEC_EACH (cursor, &needs->cursors) {
    put(printer, "__dpc_rows = __dpc_lesser(__dpc_rows, __dpc_rows_to_edge(%s, __dpc_top", shape);
    emit_offset(printer, term_child(cursor->neighbour, cursor->neighbour->children.count - 2));
    put(printer, "));");
  }
}

static void emit_runs(Printer *printer, const SweepNeeds *needs, const Tokens *body) {
  if (needs->row)
    open_band(printer, needs);
  else
    put(printer, "{ const long __dpc_first = __dpc_start, __dpc_end = __dpc_stop;");
  put(printer,
      "for (long __dpc_lo = __dpc_first, __dpc_hi; __dpc_lo < __dpc_end; __dpc_lo = __dpc_hi) {"
      "__dpc_hi = __dpc_end;");
  for (int number = 0; number < needs->cursors.count; number++)
    emit_cursor(printer, &needs->cursors.items[number], number);
  for (int number = 0; number < needs->borders.count; number++)
    emit_border(printer, needs, needs->borders.items[number], number);
  if (needs->row)
    put(printer,
        "for (long __dpc_down = 0; __dpc_down < __dpc_rows; __dpc_down++) {"
        "const long __dpc_skip = __dpc_down * %s.extent[2];"
        "const __dpc_row __dpc_here = {__dpc_top.index0, __dpc_top.index1 + __dpc_down,"
        "__dpc_top.start + __dpc_skip};",
        shape_text(printer, printer->region->domain));
  else
    put(printer, "{ const long __dpc_skip = 0;");
  put(printer, "const long __dpc_limit = __dpc_hi + __dpc_skip;"
               "for (long __dpc_id = __dpc_lo + __dpc_skip; __dpc_id < __dpc_limit; __dpc_id++) {");
  if (!needs->step->ordered && !printer->program->lockstep)
    put(printer, "__pagelane_vp_loop();");
  tokens_append(printer->arena, printer->out, body, 0, body->count - 1);
  put(printer, "} } } }");
}

static void open_pieces(Printer *printer, const Step *step) {
  const char *size =
      arena_format(printer->arena, "%s.size", shape_text(printer, printer->region->domain));
  if (step->ordered && step->term) {
    put(printer,
        "const long __dpc_start = (long)%T;"
        "if (__dpc_crew->thread == 0 && __dpc_start >= 0 && __dpc_start < %s) {"
        "const long __dpc_stop = __dpc_start + 1;",
        step->term, size);
  } else if (step->ordered) {
    put(printer, "if (__dpc_crew->thread == 0) { const long __dpc_start = 0, __dpc_stop = %s;",
        size);
  } else {
    put(printer,
        "for (long __dpc_start = __dpc_crew->first; __dpc_start < __dpc_crew->last;"
        "__dpc_start += __dpc_crew->%s) {"
        "const long __dpc_stop = __dpc_lesser(__dpc_start + __dpc_crew->%s, __dpc_crew->last);",
        step->combinations.count ? "chunk_stride" : "stride",
        step->combinations.count ? "chunk" : "piece");
  }
}

static const char *fold_of(Printer *printer, const Combination *combination) {
  return fold_name(printer, combination->op, combination->part->type);
}

static bool is_exact(const Combination *combination) {
  return fold_is_exact(combination->op, combination->part->type);
}

// Partial results: a row for each chunk, or for each thread where the order does not matter. A
// thread may start the next round while another still reads this one's, so there are two sets.
static const char *partials_text(Printer *printer, const Combination *combination) {
  int number = combination->result->number;
  return arena_format(printer->arena, "((%s_row *)__dpc_partials%d + __dpc_turn%d * %s)",
                      fold_of(printer, combination), number, number,
                      is_exact(combination) ? "__dpc_crew->threads" : "__dpc_chunks");
}

static void open_combination(Printer *printer, const Combination *combination) {
  CXType type = combination->part->type;
  int number = combination->result->number;
  put(printer, "%Y __dpc_parts%d[__dpc_most_chunk] __attribute__((__aligned__(64)));", type,
      number);
  if (is_exact(combination))
    put(printer, "%s_row __dpc_sofar%d; for (int k = 0; k < %d; k++) __dpc_sofar%d.lane[k] = %s;",
        fold_of(printer, combination), number, fold_lanes(type), number,
        identity_text(printer, combination->op, type));
}

static void fold_chunk(Printer *printer, const Combination *combination) {
  const char *fold = fold_of(printer, combination);
  int number = combination->result->number;
  put(printer,
      "{ %s_row __dpc_folded; %s_chunk(&__dpc_folded, __dpc_parts%d, __dpc_stop - __dpc_start);",
      fold, fold, number);
  if (is_exact(combination))
    put(printer, "%s_pair(&__dpc_sofar%d, &__dpc_sofar%d, &__dpc_folded); }", fold, number, number);
  else
    put(printer, "%s[__dpc_start >> __builtin_ctzl(__dpc_crew->chunk)] = __dpc_folded; }",
        partials_text(printer, combination));
}

static void emit_swaps(Printer *printer, const Step *step) {
  if (!step->effects.renamed.count)
    return;
  bool is_private = printer->plan->caches_planes;
  put(printer, is_private ? "{" : "__dpc_barrier(__dpc_crew); if (__dpc_crew->thread == 0) {");
  VEC_EACH (entry, &step->effects.renamed) {
    const Member *member = *entry;
    const char *name = domain_text(printer, member->domain);
    if (is_private)
      put(printer, "__dpc_swap(&__dpc_data%d, &__dpc_spare%d);", member->number, member->number);
    else
      put(printer, "__dpc_swap(&%s.members[%d].data, &%s.members[%d].spare);", name, member->index,
          name, member->index);
  }
  put(printer, is_private ? "}" : "} __dpc_barrier(__dpc_crew);");
}

static void emit_results(Printer *printer, const Step *step) {
  if (step->combinations.count)
    put(printer, "__dpc_barrier(__dpc_crew);");
  VEC_EACH (combination, &step->combinations)
    put(printer, "%s = %s_all(%s, %s); __dpc_turn%d ^= 1;", combination->result->printed_name,
        fold_of(printer, combination), partials_text(printer, combination),
        is_exact(combination) ? "__dpc_crew->threads" : "__dpc_chunks",
        combination->result->number);
}

// Where callees may swap planes between sweeps, each sweep asks the domain anew.
static void emit_planes(Printer *printer, const Step *step, const Members *planes) {
  VEC_EACH (entry, planes) {
    const Member *member = *entry;
    const char *name = domain_text(printer, member->domain);
    put(printer, "char *const __dpc_data%d = %s.members[%d].data;", member->number, name,
        member->index);
    if (members_include(&step->effects.renamed, member))
      put(printer, "char *const __dpc_spare%d = %s.members[%d].spare;", member->number, name,
          member->index);
  }
}

static int place_of_sweep(const Printer *printer, const Step *step) {
  VEC_EACH (fragment, &step->fragments)
    if (fragment->term)
      return fragment->term->at;
  return printer->at;
}

void emit_sweep(Printer *outer, const Step *step) {
  Printer *printer = &(Printer){0};
  *printer = *outer;
  printer->at = place_of_sweep(outer, step);
  SweepNeeds needs = {.step = step, .promoted = members_to_promote(printer->arena, step)};
  Members planes = {0};
  Tokens body = {0};
  Printer inner = *printer;
  inner.out = &body;
  inner.sweep = &needs;
  if (!inner.planes && !step->ordered)
    inner.planes = &planes;
  emit_one_vp(&inner, step);

  put(printer, "{");
  emit_planes(printer, step, &planes);
  VEC_EACH (combination, &step->combinations)
    open_combination(printer, combination);
  open_pieces(printer, step);
  emit_runs(printer, &needs, &body);
  VEC_EACH (combination, &step->combinations)
    fold_chunk(printer, combination);
  put(printer, "}");
  VEC_EACH (combination, &step->combinations)
    if (is_exact(combination))
      put(printer, "%s[__dpc_crew->thread] = __dpc_sofar%d;", partials_text(printer, combination),
          combination->result->number);
  put(printer, "}");
  emit_swaps(printer, step);
  emit_results(printer, step);
}
