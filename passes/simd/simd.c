// Judging a loop means simplifying it, so each function is first tried in a copy. Only the loops
// that pass there are converted in the function itself; the others reach LLVM as clang wrote them.
#include "passes/simd/simd.h"

#include "passes/fortran/lanes.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/simd/simd_loop.h"
#include "passes/vectorize/vectorize.h"

#include <string.h>

static const char as_good[] = "its body is straight and its accesses are consecutive";
static const char nested[] = "it is an inner loop of another simd loop, whose lanes run it";
static const char inner_is_better[] = "an inner loop writes adjacent elements, and lanes would not";
static const char never_runs[] = "it never runs";

static const char *clause_obstacle(const PassContext *context, const SimdLoop *loop) {
  if (context->options->lacks_order)
    return "-fopenmp-simd hides which loop of this file has an ordered region or an atomic update; "
           "compile with -fopenmp";
  if (loop->is_ordered)
    return "it has an ordered region or a scan; move that to a loop of its own";
  return loop->safelen == 1 || loop->simdlen == 1 ? "a clause asks for one lane; raise or drop it"
                                                  : NULL;
}

static const char *find_counter(SimdLoop *loop) {
  Value test = LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->blocks.test));
  loop->counter = LLVMIsAICmpInst(test) ? LLVMIsAPHINode(LLVMGetOperand(test, 0)) : NULL;
  bool counts = loop->counter && loop->blocks.tests_first &&
                loop->blocks.test == loop->blocks.header &&
                LLVMGetInstructionParent(loop->counter) == loop->blocks.header;
  return counts ? NULL
                : "its count is not known at its start; write it as `for (i = lo; i < hi; i++)`";
}

static const char *reshape(PassContext *context, Flow *flow, SimdLoop *loop) {
  Counting counting;
  const char *obstacle = clause_obstacle(context, loop);
  if (obstacle || (obstacle = marked_loop_find(context->arena, flow, loop->marker, &loop->blocks)))
    return obstacle;
  loop->shares_copy = writes_shared_copy(context->arena, loop);
  if ((obstacle = find_counter(loop)) || (obstacle = fold_array_updates(context, flow, loop)) ||
      (obstacle = fold_carried_variables(context, loop)) ||
      (obstacle = marked_loop_counting(&loop->blocks, &counting)))
    return obstacle;
  return NULL;
}

static const char *judge(PassContext *context, Evolution *evolution, SimdLoop *loop) {
  bool is_forced = context->options->vectorize == VECTORIZE_ON;
  if (loop->is_concurrent && !is_forced && streams_inside(context, evolution, loop))
    return inner_is_better;
  const char *obstacle = memory_obstacle(context, evolution, loop);
  loop->may_lack_atomic = obstacle && !loop->is_concurrent && ir_is_fortran(context->module);
  if (obstacle)
    return obstacle;
  if (!llvm_can_extract(loop->blocks.body.items, loop->blocks.body.count))
    return "control enters or leaves its body by a jump; move that out";
  // LLVM's vectorizer knows nothing of a modelled unit.
  bool insists = is_forced || machine_has_unit(context->machine);
  return !insists && !loop->shares_copy && suits_llvm(context, evolution, loop) ? as_good : NULL;
}

// Those from `first` up to `end` share one analysis, since that of a loop involves all before it.
static void judge_loops(PassContext *context, Value function, SimdLoop *first, SimdLoop *end) {
  Evolution *evolution = evolution_create(context->host, function);
  for (SimdLoop *loop = first; loop < end; loop++)
    if (!loop->obstacle)
      loop->obstacle = judge(context, evolution, loop);
  evolution_dispose(evolution);
}

static bool is_in_taken_loop(const SimdLoops *loops, const SimdLoop *loop) {
  for (const SimdLoop *outer = loops->items; outer < loop; outer++)
    if (!outer->obstacle && marked_loop_body_has(&outer->blocks, loop->marker))
      return true;
  return false;
}

static void convert_loops(PassContext *context, Value function, SimdLoops *loops) {
  isolate_loops(context, function, loops);
  SimdLoop *unjudged = loops->items;
  Flow *flow = flow_create(function);
  VEC_EACH (loop, loops) {
    if (!loop->obstacle && loop->marker && is_in_taken_loop(loops, loop)) {
      judge_loops(context, function, unjudged, loop);
      unjudged = loop;
      flow_dispose(flow);
      flow = flow_create(function);
    }
    if (!loop->obstacle)
      loop->obstacle = !loop->marker                   ? never_runs
                       : is_in_taken_loop(loops, loop) ? nested
                                                       : reshape(context, flow, loop);
  }
  flow_dispose(flow);
  judge_loops(context, function, unjudged, loops->items + loops->count);
}

// Gives each of `loops` the obstacle that it meets in a copy of the function.
static void try_loops(PassContext *context, Value function, SimdLoops *loops) {
  Value last = LLVMGetLastFunction(context->module), copy = llvm_clone_function(function);
  SimdLoops tried = simd_loops_of(context->arena, copy, loops->items->is_concurrent);
  VEC_EACH (loop, &tried)
    loop->obstacle = clause_obstacle(context, loop);
  convert_loops(context, copy, &tried);
  for (int i = 0; i < loops->count; i++) {
    loops->items[i].obstacle = tried.items[i].obstacle;
    loops->items[i].shares_copy = tried.items[i].shares_copy;
    loops->items[i].may_lack_atomic = tried.items[i].may_lack_atomic;
  }
  delete_functions_after(context->host, last);
}

static void report_left(const SimdLoop *loop, Value at) {
  const char *obstacle = loop->obstacle;
  bool is_loss = obstacle != as_good && obstacle != inner_is_better && obstacle != nested &&
                 obstacle != never_runs;
  report(is_loss ? REPORT_MISSED : REPORT_ANALYSIS, SIMD_PASS, "LeftToLLVM", at, "%s loop %s: %s",
         loop->is_concurrent ? "concurrent" : "simd",
         obstacle == nested ? "not converted" : "left to LLVM", obstacle);
}

static void add_term(Builder *b, Value marker, const char *name, const char *value) {
  LLVMAddCallSiteAttribute(
      marker, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(b->context, name, strlen(name), value, strlen(value)));
}

void build_vp_marker(PassContext *context, int64_t safelen, int64_t simdlen) {
  Builder *b = context->builder;
  Value marker = build_call(b, VP_LOOP_MARKER, b->void_type, NULL, 0);
  add_term(b, marker, SIMD_ATTRIBUTE, "");
  if (safelen || simdlen)
    add_term(b, marker, safelen ? SAFELEN_ATTRIBUTE : SIMDLEN_ATTRIBUTE,
             arena_format(context->arena, "%d", (int)(safelen + simdlen)));
}

static void take_loops(PassContext *context, Value function, SimdLoops *loops) {
  convert_loops(context, function, loops);
  VEC_EACH (loop, loops)
    if (!loop->obstacle) {
      build_before(context->builder, loop->marker);
      build_vp_marker(context, loop->safelen, loop->simdlen);
    } else if (loop->marker) {
      report_left(loop, loop->marker);
    }
  remove_scaffolding(context, function, loops);
  Value marker_function = LLVMGetNamedFunction(context->module, VP_LOOP_MARKER);
  if (marker_function)
    outline_loops(context, function, marker_function);
}

// Simplifying a function would carry the private variables of its VP loops around them.
static bool may_convert(PassContext *context, Value function) {
  Value marker_function = LLVMGetNamedFunction(context->module, VP_LOOP_MARKER);
  return !ir_has_attribute(function, "optnone") && !ir_has_attribute(function, "strictfp") &&
         !(marker_function && ir_first_call(function, marker_function)) &&
         llvm_target_facts(context->host, function).vector_bits;
}

// Told that its accesses are parallel, LLVM would lose updates of an array that lanes share.
static bool withdraw_promise(Builder *b, const SimdLoop *loop) {
  bool withdraws = loop->shares_copy || loop->may_lack_atomic;
  if (withdraws)
    LLVMSetMetadata(LLVMGetBasicBlockTerminator(loop->latch),
                    ir_metadata_kind(b->context, "llvm.loop"), NULL);
  return withdraws;
}

static bool run_on_function(PassContext *context, Value function, bool on_concurrent) {
  SimdLoops loops = simd_loops_of(context->arena, function, on_concurrent);
  if (!loops.count || !may_convert(context, function))
    return false;
  try_loops(context, function, &loops);
  bool takes_any = false, withdraws_any = false;
  for (int i = loops.count - 1; i >= 0; i--) {
    SimdLoop *loop = &loops.items[i];
    takes_any |= !loop->obstacle;
    if (loop->obstacle) {
      report_left(loop, simd_loop_place(loop));
      withdraws_any |= withdraw_promise(context->builder, loop);
    }
  }
  if (takes_any)
    take_loops(context, function, &loops);
  return takes_any || withdraws_any;
}

// Flang's loops are first given clang's form, which is undone if that leads to nothing.
static bool run_on_fortran(PassContext *context, Value function, bool on_concurrent) {
  if (!fortran_has_lanes(function, on_concurrent))
    return false;
  Value backup = ir_back_up_body(function);
  (on_concurrent ? fortran_open_concurrent_loops : fortran_open_simd_loops)(context, function);
  bool changed = run_on_function(context, function, on_concurrent);
  if (backup && !changed)
    llvm_restore_body(context->host, function, backup);
  if (backup)
    llvm_delete_function(context->host, backup);
  return changed || !backup;
}

static bool run_on_module(PassContext *context, bool on_concurrent) {
  bool is_fortran = ir_is_fortran(context->module), changed = false;
  EACH_FUNCTION (function, context->module)
    changed |= (is_fortran ? run_on_fortran : run_on_function)(context, function, on_concurrent);
  ir_drop_unused_declaration(context->module, SIMD_MARKER);
  ir_drop_unused_declaration(context->module, SIMD_START);
  return changed;
}

static bool is_wanted(const PassContext *context) {
  return context->level && options_vectorize(context->options, context->level);
}

bool simd_run(PassContext *context) {
  bool has_variants = is_wanted(context) && define_variants(context);
  return (is_wanted(context) && run_on_module(context, false)) || has_variants;
}

bool simd_run_concurrent(PassContext *context) {
  return is_wanted(context) && ir_is_fortran(context->module) && run_on_module(context, true);
}
