// The µVP's code generator, in order: prepare, select, schedule and allocate, emit.
#include "passes/uvp/uvp.h"

#include "passes/ir/report.h"
#include "passes/uvp/code.h"
#include "passes/vectorize/vectorize.h"

static void report_allocation(Value marker, const Allocation *allocation) {
  report(REPORT_PASSED, UVP_PASS, "Allocated", marker,
         "loop runs on the vector unit, with %d registers of %d elements",
         allocation->offered[FILE_VECTOR], allocation->length);
  if (allocation->spills[FILE_VECTOR] || allocation->spills[FILE_MASK])
    report(REPORT_ANALYSIS, UVP_PASS, "Spilled", marker,
           "spills to the stack: %d of vectors, %d of masks", allocation->spills[FILE_VECTOR],
           allocation->spills[FILE_MASK]);
}

static bool compile_strips(PassContext *context, Value function, Value marker) {
  Value obstacle = prepare_strips(context, function, marker);
  if (obstacle) {
    report(REPORT_MISSED, UVP_PASS, "OnScalarProcessor", obstacle,
           "loop runs on the scalar processor: the vector unit cannot do this operation; move it "
           "to a loop of its own");
    return false;
  }
  Map resident = find_resident_sums(context, function);
  Code code = code_create(context, function);
  Steps *steps = select_steps(&code, context->builder, marker, &resident);
  Allocation allocation =
      allocate_best(&code, steps, (int)LLVMConstIntGetZExtValue(LLVMGetOperand(marker, 1)));
  if (allocation.steps) {
    report_allocation(marker, &allocation);
    emit_allocation(&code, context->builder, &allocation, marker, &resident);
  } else {
    report(REPORT_MISSED, UVP_PASS, "OnScalarProcessor", marker,
           "loop runs on the scalar processor: the vector unit has room for fewer than four "
           "vectors; raise vector.registers");
  }
  code_dispose(&code);
  return allocation.steps;
}

// Trials of schedules and allocations take much memory, which is freed after each function.
static void compile_function(PassContext context, Value test) {
  Arena arena = {0};
  context.arena = &arena;
  Value function = ir_function_of(test), strip = LLVMGetNamedFunction(context.module, STRIP_MARKER);
  Value marker = strip ? ir_first_call(function, strip) : NULL;
  bool is_compiled = marker && compile_strips(&context, function, marker);
  ir_replace(test, ir_int(context.builder->i1, -(int)is_compiled));
  llvm_run_neutral_passes(context.host, function, "simplifycfg,adce,early-cse");
  arena_free(&arena);
}

bool uvp_run(PassContext *context) {
  Values tests = ir_calls_of(context->arena, context->module, UNIT_MARKER), functions = {0};
  VEC_EACH (test, &tests) {
    VEC_PUSH(context->arena, &functions, ir_function_of(*test));
    compile_function(*context, *test);
  }
  VEC_EACH (function, &functions)
    vectorize_inline_body(context, *function);
  ir_drop_unused_declaration(context->module, UNIT_MARKER);
  ir_drop_unused_declaration(context->module, STRIP_MARKER);
  return tests.count;
}

bool uvp_finish(PassContext *context) {
  if (!machine_has_unit(context->machine))
    return false;
  if (context->level > 0 && options_vectorize(context->options, context->level))
    hand_over_copies(context);
  if (*context->options->uvp_listing)
    write_listing(context);
  return true;
}
