// The steps of a plan, as the code that each thread of the team runs.
#include "frontend/dpc/print.h"

void print_shift_amount(Printer *printer, const Step *shift) {
  const Term *neighbour = shift->term;
  put(printer, "%s (long)%T", shift->gives ? "-" : "+", term_child(neighbour, 0));
  for (int count = 1; count < neighbour->children.count; count++)
    put(printer, "* %s.extent[%d]", shape_text(printer, shift->member->domain),
        MOST_DIMENSIONS - count);
}

static void emit_shift(Printer *printer, const Step *step) {
  put(printer, "__dpc_shift%d = __dpc_wrap(__dpc_shift%d", step->member->number,
      step->member->number);
  print_shift_amount(printer, step);
  put(printer, ", %s.size);", shape_text(printer, step->member->domain));
}

static void emit_call(Printer *printer, const Step *step) {
  const Term *call = step->term;
  if (step->result && step->result->lifted)
    put(printer, "%s =", step->result->printed_name);
  put(printer, "%s(__dpc_crew, __dpc_plane%d", call->function->name, step->mask->number);
  if (step->result && !step->result->lifted)
    put(printer, ", __dpc_plane%d", step->result->number);
  VEC_EACH (argument, &call->children)
    if ((*argument)->kind == TERM_VARIABLE && (*argument)->variable->stored)
      put(printer, ", __dpc_plane%d", (*argument)->variable->number);
    else
      put(printer, ", %T", *argument);
  put(printer, ");");
}

static void emit_braced(Printer *printer, const Steps *steps) {
  put(printer, "{");
  emit_steps(printer, steps);
  put(printer, "}");
}

static void emit_loop(Printer *printer, const Step *step) {
  if (step->tiling)
    emit_log_start(printer, step->tiling);
  put(printer, "for (;;) {");
  if (step->tiling)
    emit_log_check(printer, step->tiling);
  emit_braced(printer, &step->first);
  if (step->label)
    put(printer, "__dpc_next%d: __attribute__((__unused__));", step->label);
  emit_braced(printer, &step->second);
  put(printer, "}");
  if (step->tiling)
    emit_log_replay(printer, step->tiling);
}

static void emit_step(Printer *printer, const Step *step) {
  if (step->term)
    printer->at = step->term->at;
  if (step->kind != STEP_SWEEP && step->kind != STEP_UNSHIFT)
    emit_wants(printer, step);
  switch (step->kind) {
  case STEP_SWEEP:
    if (step->tiling)
      emit_log_entry(printer, step->tiling, step);
    else
      emit_sweep(printer, step);
    emit_after_sweep(printer, step);
    break;
  case STEP_MONO:
    put(printer, step_is_led(printer->plan, step) ? "if (__dpc_crew->thread == 0)" : "");
    put_users_code(printer, "%T;", step->term);
    break;
  case STEP_IF:
    put_users_test(printer, step->term);
    emit_braced(printer, &step->first);
    put(printer, "else");
    emit_braced(printer, &step->second);
    break;
  case STEP_LOOP:
    emit_loop(printer, step);
    break;
  case STEP_BREAK:
    put(printer, "break;");
    break;
  case STEP_CONTINUE:
    put(printer, "goto __dpc_next%d;", step->label);
    break;
  case STEP_SHIFT:
    emit_shift(printer, step);
    break;
  case STEP_UNSHIFT:
    put(printer, "if (__dpc_shift%d) {", step->member->number);
    emit_sweep(printer, step);
    emit_after_sweep(printer, step);
    put(printer, "}");
    break;
  case STEP_CALL:
    emit_call(printer, step);
    break;
  case STEP_BARRIER:
    put(printer, "__dpc_barrier(__dpc_crew);");
  }
}

void emit_steps(Printer *printer, const Steps *steps) {
  VEC_EACH (step, steps)
    emit_step(printer, *step);
}
