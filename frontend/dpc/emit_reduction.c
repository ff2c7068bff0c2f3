// The reductions of a sweep. VPs leave their parts in a buffer, which is folded chunk by chunk;
// after a barrier every thread folds the partial results. On nodes, the runtime keeps those.
// Integers need no buffer: the vectorizer gathers them in registers.
#include "frontend/dpc/print.h"

static const char *fold_of(Printer *printer, const Combination *combination) {
  return fold_name(printer, combination->op, combination->part->type);
}

static bool is_exact(const Combination *combination) {
  return fold_is_exact(combination->op, combination->part->type);
}

static bool is_switch(const Term *term) { return term->kind == TERM_SWITCH; }

static bool may_be_tiled(const Term *term) {
  return term->kind == TERM_LOOP && !term_any(term, is_switch);
}

// A nest hardly feels the buffer, and can be tiled only with it.
static bool stays_in_registers(const Printer *printer, const Step *step,
                               const Combination *combination) {
  CXType type = combination->part->type;
  return printer->program->threads && !printer->program->spreads && !step->ordered &&
         type_is_integer(type) && type.kind != CXType_Bool && type_size(type) <= 8 &&
         !sweep_any(step, may_be_tiled);
}

// Where a thread leaves its total of such a reduction.
static const char *total_text(Printer *printer, const Combination *combination,
                              const char *thread) {
  int number = combination->result->number;
  return arena_format(printer->arena,
                      "__dpc_partials%d[(__dpc_turn%d * __dpc_crew->threads + %s) * %d]", number,
                      number, thread, fold_lanes(combination->part->type));
}

// Whether its buffer starts with a whole row, though the piece may not.
static bool keeps_rows(const Printer *printer, const Combination *combination) {
  return printer->program->spreads && !is_exact(combination);
}

// Partial results: a row for each chunk, or for each thread where the order does not matter. A
// thread may start the next round while another still reads this one's, so there are two sets.
static const char *partials_text(Printer *printer, const Combination *combination) {
  int number = combination->result->number;
  return arena_format(printer->arena, "((%s_row *)__dpc_partials%d + __dpc_turn%d * %s)",
                      fold_of(printer, combination), number, number,
                      is_exact(combination) ? "__dpc_crew->threads" : "__dpc_chunks");
}

void emit_contribution(Printer *printer, const Step *step, const Combination *combination) {
  const Variable *part = combination->part;
  int number = combination->result->number;
  if (stays_in_registers(printer, step, combination))
    put(printer, "__pagelane_fold(%d, %l, %d, &__dpc_sofar%d, (long long)%s);", combination->op[0],
        8 * type_size(part->type), type_is_signed(part->type), number, part->name);
  else
    put(printer, "__dpc_parts%d[__dpc_id - %s] = %s;", number,
        keeps_rows(printer, combination) ? "(__dpc_start & -16L)" : "__dpc_start", part->name);
}

static void open_combination(Printer *printer, const Step *step, const Combination *combination) {
  CXType type = combination->part->type;
  int number = combination->result->number;
  if (stays_in_registers(printer, step, combination)) {
    put(printer, "%Y __dpc_sofar%d = %s;", type, number,
        identity_text(printer, combination->op, type));
    return;
  }
  put(printer, "%Y __dpc_parts%d[__dpc_most_chunk] __attribute__((__aligned__(64)));", type,
      number);
  if (is_exact(combination) || printer->program->spreads)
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

static bool only_searches(const Printer *printer, const Step *step) {
  VEC_EACH (access, &step->effects.accesses)
    if (access->mode == MODE_WRITE)
      return false;
  VEC_EACH (variable, &step->used)
    if ((*variable)->stored && (VEC_HAS(&step->written, *variable) || (*variable)->address_taken))
      return false;
  // A call may fail an assertion, which is an effect too.
  // On nodes, a walk must go on to the edge.
  return !printer->program->spreads && !sweep_any(step, term_may_act_by_call) &&
         step->combinations.count == 1 && step->combinations.items[0].searches &&
         !printer->program->lockstep;
}

// A thread takes its chunks in the order of ID, so its first find is its last.
static void emit_early_exit(Printer *printer, const Step *step, const Combination *search) {
  if (stays_in_registers(printer, step, search))
    put(printer, "if (__dpc_sofar%d", search->result->number);
  else
    put(printer, "if (%s_all(&__dpc_sofar%d, 1)", fold_of(printer, search), search->result->number);
  put(printer, "!= %s) break;", identity_text(printer, search->op, search->part->type));
}

void emit_reduction_start(Printer *printer, const Step *step) {
  VEC_EACH (combination, &step->combinations)
    open_combination(printer, step, combination);
  if (!printer->program->spreads || !step->combinations.count)
    return;
  put(printer, "__dpc_fold __dpc_folds[] = {");
  VEC_EACH (combination, &step->combinations)
    put(printer,
        "{(void (*)(void *, const void *, long))%s_rows, &__dpc_sofar%d, sizeof(%s_row), %d, 0, 0, "
        "0},",
        fold_of(printer, combination), combination->result->number, fold_of(printer, combination),
        is_exact(combination));
  put(printer, "};");
}

void emit_chunk_end(Printer *printer, const Step *step) {
  VEC_EACH (combination, &step->combinations)
    if (keeps_rows(printer, combination))
      put(printer, "__dpc_fold_values(&__dpc_folds[%d], __dpc_parts%d, __dpc_start, __dpc_stop);",
          (int)(combination - step->combinations.items), combination->result->number);
    else if (!stays_in_registers(printer, step, combination))
      fold_chunk(printer, combination);
  if (only_searches(printer, step))
    emit_early_exit(printer, step, step->combinations.items);
}

void emit_reduction_end(Printer *printer, const Step *step) {
  bool spreads = printer->program->spreads;
  if (spreads && step->combinations.count)
    put(printer, "__dpc_combine(__dpc_crew, __dpc_folds, %d);", step->combinations.count);
  VEC_EACH (combination, &step->combinations)
    if (spreads)
      put(printer, "%s = %s_all(&__dpc_sofar%d, 1);", combination->result->printed_name,
          fold_of(printer, combination), combination->result->number);
    else if (stays_in_registers(printer, step, combination))
      put(printer, "%s = __dpc_sofar%d;", total_text(printer, combination, "__dpc_crew->thread"),
          combination->result->number);
    else if (is_exact(combination))
      put(printer, "%s[__dpc_crew->thread] = __dpc_sofar%d;", partials_text(printer, combination),
          combination->result->number);
}

static void emit_sum_of_totals(Printer *printer, const Combination *combination,
                               const char *threads) {
  CXType type = combination->part->type;
  put(printer,
      "{ %Y __dpc_all = %s; for (int __dpc_k = 0; __dpc_k < %s; __dpc_k++) __dpc_all = %s;"
      "%s = __dpc_all; }",
      type, identity_text(printer, combination->op, type), threads,
      combined_text(printer, combination->op, type, "__dpc_all",
                    total_text(printer, combination, "__dpc_k")),
      combination->result->printed_name);
}

void emit_results(Printer *printer, const Step *step) {
  if (printer->program->spreads)
    return;
  if (step->combinations.count)
    put(printer, "__dpc_barrier(__dpc_crew);");
  VEC_EACH (combination, &step->combinations) {
    const char *rows = combination->stops_before_thread ? "__dpc_crew->thread"
                       : is_exact(combination)          ? "__dpc_crew->threads"
                                                        : "__dpc_chunks";
    if (stays_in_registers(printer, step, combination))
      emit_sum_of_totals(printer, combination, rows);
    else
      put(printer, "%s = %s ? %s_all(%s, %s) : 0;", combination->result->printed_name, rows,
          fold_of(printer, combination), partials_text(printer, combination), rows);
    put(printer, "__dpc_turn%d ^= 1;", combination->result->number);
  }
}
