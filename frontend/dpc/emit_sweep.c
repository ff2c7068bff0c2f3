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

void emit_offset(Printer *printer, const Term *offset) {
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

static bool has_edges(const SweepNeeds *needs) {
  return needs->cursors.count || needs->margins.count || needs->borders.count;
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
  put(printer, "__dpc_rows = __dpc_band(%s, __dpc_top, __dpc_first, __dpc_stop, %d);", shape,
      has_edges(needs));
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
  // LLVM pays for each loop with the size of the function, and --lockstep makes very many sweeps.
  if (printer->program->lockstep && !has_edges(needs))
    put(printer, "{ const long __dpc_lo = __dpc_first, __dpc_hi = __dpc_end;");
  else
    put(printer,
        "for (long __dpc_lo = __dpc_first, __dpc_hi; __dpc_lo < __dpc_end; __dpc_lo = __dpc_hi) {"
        "__dpc_hi = __dpc_end;");
  for (int number = 0; number < needs->cursors.count; number++)
    emit_cursor(printer, &needs->cursors.items[number], number);
  VEC_EACH (reach, &needs->margins)
    put(printer, "__dpc_split_margin(%s, __dpc_lo - %s, %T, __dpc_lo, &__dpc_hi);",
        shape_text(printer, printer->region->domain), needs->row ? "__dpc_top.start" : "0", *reach);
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
    put(printer, "{ long __dpc_skip = 0;");
  put(printer, "const long __dpc_limit = __dpc_hi + __dpc_skip;"
               "for (long __dpc_id = __dpc_lo + __dpc_skip; __dpc_id < __dpc_limit; __dpc_id++) {");
  if ((!needs->step->ordered || (needs->step->scatters && !needs->step->posts)) &&
      !printer->program->lockstep)
    put(printer, "__pagelane_vp_loop();");
  tokens_append(printer->arena, printer->out, body, 0, body->count - 1);
  put(printer, "} } } }");
}

static void open_walk(Printer *printer, const Step *step) {
  put(printer, "for (__dpc_walk __dpc_way =");
  if (step->tiling)
    put(printer, "__dpc_walk_of_tile(&__dpc_tile);");
  else if (step->ordered)
    put(printer, "__dpc_walk_of(0, 0, 0); __dpc_crew->thread == 0 &&");
  else
    put(printer, "__dpc_walk_of(__dpc_crew, %d, %s);", printer->plan->turns,
        step->combinations.count ? "__dpc_most_chunk" : "0");
  if (step->total)
    put(printer, "__dpc_next_scanned(&__dpc_way, (unsigned long)%T);) { %T = (%Y)__dpc_way.total;",
        step->total, step->total, step->total->type);
  else
    put(printer, "%s(&__dpc_way);) {",
        step->ordered && step->calls_unseen ? "__dpc_next_in_order" : "__dpc_next");
  put(printer, "const long __dpc_head = __dpc_way.start, __dpc_tail = __dpc_way.stop;");
}

static void open_pieces(Printer *printer, const Step *step) {
  const char *size =
      arena_format(printer->arena, "%s.size", shape_text(printer, printer->region->domain));
  bool has_range = emit_range(printer, step);
  if (printer->program->spreads) {
    open_walk(printer, step);
  } else if (step->tiling) {
    put(printer, "{ const long __dpc_head = __dpc_tile.start, __dpc_tail = __dpc_tile.stop;");
  } else if (step->ordered && step->term) {
    put(printer,
        "const long __dpc_head = (long)%T;"
        "if (__dpc_crew->thread == 0 && __dpc_head >= 0 && __dpc_head < %s) {"
        "const long __dpc_tail = __dpc_head + 1;",
        step->term, size);
  } else if (step->ordered && !step->in_shares) {
    put(printer, "if (__dpc_crew->thread == 0) { const long __dpc_head = 0, __dpc_tail = %s;",
        size);
  } else {
    const char *length = step->combinations.count ? "__dpc_crew->chunk" : "__dpc_crew->piece";
    put(printer,
        "for (long __dpc_head = __dpc_crew->first; __dpc_head < __dpc_crew->last;"
        "__dpc_head = __dpc_after(__dpc_crew, __dpc_head, %s)) {"
        "const long __dpc_tail = __dpc_lesser(__dpc_head + %s, __dpc_crew->last);",
        length, length);
  }
  put(printer,
      has_range ? "const long __dpc_start = __dpc_greater(__dpc_head, __dpc_from),"
                  "__dpc_stop = __dpc_lesser(__dpc_tail, __dpc_to); if (__dpc_start < __dpc_stop) {"
                : "const long __dpc_start = __dpc_head, __dpc_stop = __dpc_tail; {");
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
      put(printer, "__dpc_swap(&%s, &%s);", plane_name(printer, "data", member),
          plane_name(printer, "spare", member));
    else
      put(printer, "__dpc_swap(&%s.members[%d].data, &%s.members[%d].spare);", name, member->index,
          name, member->index);
  }
  put(printer, is_private ? "}" : "} __dpc_barrier(__dpc_crew);");
}

// Where callees may swap planes between sweeps, each sweep asks the domain anew.
static void emit_planes(Printer *printer, const Step *step, const Members *planes) {
  VEC_EACH (entry, planes) {
    const Member *member = *entry;
    const char *name = domain_text(printer, member->domain);
    put(printer, "char *const %s = %s.members[%d].data;", plane_name(printer, "data", member), name,
        member->index);
    if (VEC_HAS(&step->effects.renamed, member))
      put(printer, "char *const %s = %s.members[%d].spare;", plane_name(printer, "spare", member),
          name, member->index);
  }
}

static int place_of_sweep(const Printer *printer, const Step *step) {
  VEC_EACH (fragment, &step->fragments)
    if (fragment->term)
      return fragment->term->at;
  return printer->at;
}

void emit_sweep_loops(Printer *outer, const Step *step) {
  Printer *printer = &(Printer){0};
  *printer = *outer;
  printer->at = place_of_sweep(outer, step);
  SweepNeeds needs = {.step = step};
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
  emit_reduction_start(printer, step);
  open_pieces(printer, step);
  emit_runs(printer, &needs, &body);
  emit_chunk_end(printer, step);
  put(printer, "} }");
  emit_reduction_end(printer, step);
  put(printer, "}");
}

void emit_sweep(Printer *outer, const Step *step) {
  Printer printer = *outer;
  printer.at = place_of_sweep(outer, step);
  put(&printer, step->tiling && printer.program->spreads ? "if (__dpc_tile.begins_step) {" : "{");
  emit_wants(&printer, step);
  put(&printer, "}");
  Step at_once = *step;
  at_once.posts = false;
  if (step->posts) {
    put(&printer, "if (__dpc_must_post()) {");
    emit_posting(&printer, step);
    put(&printer, "} else");
  }
  emit_sweep_loops(&printer, &at_once);
}

void emit_after_sweep(Printer *printer, const Step *step) {
  emit_swaps(printer, step);
  emit_results(printer, step);
}
