// The reductions of a sweep. VPs leave their parts in a buffer, which is folded chunk by chunk;
// after a barrier every thread folds the partial results. On nodes, the runtime keeps those.
#include "frontend/dpc/print.h"

static const char *fold_of(Printer *printer, const Combination *combination) {
  return fold_name(printer, combination->op, combination->part->type);
}

static bool is_exact(const Combination *combination) {
  return fold_is_exact(combination->op, combination->part->type);
}

bool keeps_rows(const Printer *printer, const Combination *combination) {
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

static void open_combination(Printer *printer, const Combination *combination) {
  CXType type = combination->part->type;
  int number = combination->result->number;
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
    if ((*variable)->stored &&
        (variables_include(&step->written, *variable) || (*variable)->address_taken))
      return false;
  // A call may fail an assertion, which is an effect too.
  // On nodes, a walk must go on to the edge.
  return !printer->program->spreads && !sweep_any(step, term_may_act_by_call) &&
         step->combinations.count == 1 && step->combinations.items[0].searches &&
         !printer->program->lockstep;
}

// A thread takes its chunks in the order of ID, so its first find is its last.
static void emit_early_exit(Printer *printer, const Combination *search) {
  put(printer, "if (%s_all(&__dpc_sofar%d, 1) != %s) break;", fold_of(printer, search),
      search->result->number, identity_text(printer, search->op, search->part->type));
}

void emit_reduction_start(Printer *printer, const Step *step) {
  VEC_EACH (combination, &step->combinations)
    open_combination(printer, combination);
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
    else
      fold_chunk(printer, combination);
  if (only_searches(printer, step))
    emit_early_exit(printer, step->combinations.items);
}

void emit_reduction_end(Printer *printer, const Step *step) {
  bool spreads = printer->program->spreads;
  if (spreads && step->combinations.count)
    put(printer, "__dpc_combine(__dpc_crew, __dpc_folds, %d);", step->combinations.count);
  VEC_EACH (combination, &step->combinations)
    if (spreads)
      put(printer, "%s = %s_all(&__dpc_sofar%d, 1);", combination->result->printed_name,
          fold_of(printer, combination), combination->result->number);
    else if (is_exact(combination))
      put(printer, "%s[__dpc_crew->thread] = __dpc_sofar%d;", partials_text(printer, combination),
          combination->result->number);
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
    put(printer, "%s = %s ? %s_all(%s, %s) : 0; __dpc_turn%d ^= 1;",
        combination->result->printed_name, rows, fold_of(printer, combination),
        partials_text(printer, combination), rows, combination->result->number);
  }
}
