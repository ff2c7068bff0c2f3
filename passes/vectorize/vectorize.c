// The vectorizer's steps, in order: outline each VP loop early; then, once LLVM has optimized the
// body, analyse it, plan, emit the vector loops in its place and inline it again.
#include "passes/vectorize/vectorize.h"

#include "passes/ir/evolution.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/stage/stage.h"
#include "passes/uvp/uvp.h"
#include "passes/vectorize/emitter.h"
#include "passes/vectorize/folds.h"
#include "passes/vectorize/libm.h"
#include "passes/vectorize/mathematics.h"
#include "passes/vectorize/outline.h"
#include "passes/vectorize/scalable.h"
#include "passes/vectorize/strips.h"

#include <stdlib.h>

static const char clean_up[] =
    "sroa<modify-cfg>,lower-expect,early-cse,instsimplify,simplifycfg,jump-threading,"
    "instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse<memssa>,adce,simplifycfg";

// Outlined bodies join the end of the module: a VP loop in one of them is an ordinary inner loop.
static void prepare_function(PassContext *context, Value function, Value marker_function) {
  Value index_function = LLVMGetNamedFunction(context->module, VP_INDEX);
  if (!ir_first_call(function, marker_function))
    return;
  bool is_body = index_function && ir_first_call(function, index_function);
  if (options_vectorize(context->options, context->level) && context->level > 0 &&
      !ir_has_attribute(function, "optnone") && !is_body)
    outline_loops(context, function, marker_function);
  for (Value marker; (marker = ir_first_call(function, marker_function));)
    keep_loop_scalar(context, marker);
}

bool vectorize_prepare(PassContext *context) {
  bool changed = mathematics_prepare(context);
  Value marker_function = LLVMGetNamedFunction(context->module, VP_LOOP_MARKER);
  if (!marker_function)
    return changed;
  for (Value function = LLVMGetFirstFunction(context->module); function;
       function = LLVMGetNextFunction(function))
    prepare_function(context, function, marker_function);
  ir_drop_unused_declaration(context->module, VP_LOOP_MARKER);
  return true;
}

static Value only_call_of(Value function) {
  Value call = ir_only_user(function);
  return call && ir_callee(call) == function ? call : NULL;
}

// Inlining may have made arguments constant since LLVM last looked.
static void adopt_constants(Value function) {
  Value call = only_call_of(function);
  for (unsigned i = 0; call && i < LLVMCountParams(function); i++)
    if (LLVMIsConstant(LLVMGetOperand(call, i)))
      LLVMReplaceAllUsesWith(LLVMGetParam(function, i), LLVMGetOperand(call, i));
}

static void normalize(PassContext *context, Body *body) {
  adopt_constants(body->function);
  body_simplify(context, body->function);
  if (body_is_plain_c(body))
    libm_prepare(context, body->function);
  if (body_is_simd(body))
    body_part_choices(context, body->function, vector_unit_of(context, body->function).masked_bits);
  body_expand_copies(body, context->builder);
  if (machine_has_unit(context->machine)) {
    body_access_in_pieces(context, body);
    strips_unroll_inner_loops(context, body->function);
  }
  body_normalize_flow(context, body->function);
}

static const char *analyse(Body *body, Value *at) {
  const char *obstacle = function_obstacle(body->function);
  if (obstacle || (obstacle = instructions_obstacle(body->function, at)))
    return obstacle;
  body_build_graph(body);
  if ((obstacle = order_obstacle(body, at)))
    return obstacle;
  body_find_privates(body);
  body_find_shapes(body);
  return sharing_obstacle(body, at);
}

static const char *analyse_again(PassContext *context, Body *body, Value *at) {
  *body = (Body){.arena = body->arena,
                 .layout = body->layout,
                 .function = body->function,
                 .index = body->index};
  llvm_run_passes(context->host, body->function, "dce,lcssa");
  return analyse(body, at);
}

static const char *analyse_with_better_exits(PassContext *context, Body *body, Value *at) {
  enum { MAX_ROUNDS = 8 };
  const char *obstacle = analyse(body, at);
  if (!obstacle && body_rotate_loops(context, body))
    obstacle = analyse_again(context, body, at);
  for (int i = 0; i < MAX_ROUNDS && !obstacle && body_rewrite_exits(body, context->builder); i++)
    obstacle = analyse_again(context, body, at);
  return obstacle;
}

static const char *analyse_without_guards(PassContext *context, Body *body, Value *at) {
  const char *obstacle = analyse_with_better_exits(context, body, at);
  Value segment = obstacle ? NULL : body_extract_guards(body, context->builder);
  if (!segment)
    return obstacle;
  *body = (Body){body->arena, body->layout, body->function, body->index, .segment = segment};
  // Unlike simplifycfg, these keep the index even if all that follows it is undefined.
  llvm_run_passes(context->host, body->function, "instsimplify,sccp,dce");
  body_normalize_flow(context, body->function);
  return analyse(body, at);
}

static void report_slow_parts(const Body *body, const Plan *plan) {
  EACH_FUNCTION_INSTRUCTION (instruction, body->function) {
    if (!body_is_varying(body, instruction) || is_hint(instruction))
      continue;
    if (is_plain_access(instruction) && body_is_varying(body, accessed_pointer(instruction)) &&
        !plan->strip)
      report(REPORT_ANALYSIS, VECTORIZE_PASS, "Scattered", instruction,
             "lanes %s addresses that are not adjacent",
             LLVMIsALoadInst(instruction) ? "gather from" : "scatter to");
    else if (has_vector_variant(body, plan, instruction))
      report(REPORT_PASSED, VECTORIZE_PASS, "VectorVariant", instruction,
             "call uses a vector variant, if Pagelane or gcc compiles the callee");
    else if (LLVMIsACallInst(instruction) && !has_vector_form(body, plan, instruction) &&
             !ir_call_has_attribute(instruction, "cold") && !is_fold(instruction))
      report(REPORT_MISSED, VECTORIZE_PASS, "LaneByLane", instruction,
             "call runs lane by lane; a function defined in this file can run in vectors%s",
             body_is_plain_c(body) ? ", and so can libm's under -fveclib or -ffast-math" : "");
  }
}

static void seal_loops(Builder *b, Value function) {
  Flow *flow = flow_create(function);
  EACH_BLOCK (block, function)
    for (int i = 0; i < ir_successor_count(block); i++)
      if (flow_dominates(flow, ir_successor(block, i), block))
        seal_loop(b, block, false);
  flow_dispose(flow);
}

// Without this, LLVM splits vectors that are wider than it prefers, also in calls.
static void require_vector_width(PassContext *context, Value function, int bits) {
  static const char attribute[] = "min-legal-vector-width";
  const char *required = ir_text_attribute(context->arena, function, attribute);
  if (required && strtol(required, NULL, 10) < bits)
    ir_set_text_attribute(function, attribute, arena_format(context->arena, "%d", bits));
}

static void tidy(PassContext *context, Value function) {
  llvm_run_passes(context->host, function, clean_up);
  seal_loops(context->builder, function);
}

static void emit_vectorized(PassContext *context, const Body *body, const Plan *plan) {
  report(REPORT_PASSED, VECTORIZE_PASS, "Vectorized", body->index,
         "vectorized loop: %s%d lanes, %d vector%s in flight", plan->is_scalable ? "vscale x " : "",
         plan->lanes, plan->parts, plan->parts > 1 ? "s" : "");
  report_slow_parts(body, plan);
  require_vector_width(context, body->function, plan->unit.bits);
  ir_set_text_attribute(body->function, VECTORIZED_ATTRIBUTE, "");
  Value refilling = drive_loop(context, body, plan);
  tidy(context, body->function);
  if (refilling)
    tidy(context, refilling);
}

// pagelane-uvp finishes the function, and inlines it.
static void emit_strip_mined(PassContext *context, const Body *body, const Plan *plan) {
  report(REPORT_PASSED, VECTORIZE_PASS, "Vectorized", body->index,
         "vectorized loop: strips of up to %d lanes, for runs of %d or more", plan->strip,
         plan->scalar_limit + 1);
  report_slow_parts(body, plan);
  drive_loop(context, body, plan);
  llvm_run_neutral_passes(context->host, body->function, clean_up);
  seal_loops(context->builder, body->function);
}

static void emit_scalar(PassContext *context, const Body *body, const char *obstacle, Value cause) {
  unsigned line = cause ? ir_location(context->arena, cause).line : 0;
  report_scalar(body->index,
                line ? arena_format(context->arena, "%s (line %u)", obstacle, line) : obstacle);
  drive_loop(context, body, NULL);
  llvm_run_passes(context->host, body->function, "sroa<modify-cfg>,simplifycfg,loop-mssa(licm)");
}

static void vectorize_body(PassContext *context, Value function, Value index_function) {
  Body body = {.arena = context->arena, .layout = context->builder->layout, .function = function};
  if (!function_obstacle(function))
    normalize(context, &body);
  body.index = ir_first_call(function, index_function);
  if (!body.index)
    return; // LLVM has found every iteration undefined, and left nothing
  Plan plan;
  Value cause = NULL;
  const char *obstacle = analyse_without_guards(context, &body, &cause);
  if (!obstacle && body_is_simd(&body))
    obstacle = overlap_obstacle(context, &body, &cause);
  if (!obstacle)
    obstacle = machine_has_unit(context->machine) ? plan_strips(context, &body, &plan, &cause)
                                                  : plan_loop(context, &body, &plan);
  if (obstacle)
    emit_scalar(context, &body, obstacle, cause);
  else if (plan.strip)
    emit_strip_mined(context, &body, &plan);
  else
    emit_vectorized(context, &body, plan_scalable(context, &body, &plan));
  body_forget_places(context->arena, function);
}

// A loop that is exempt from staging hands that to its body, and its body to the new loops.
static void restore_exemption(Arena *arena, Value function) {
  if (!ir_text_attribute(arena, function, STAGE_OFF_PROPERTY))
    return;
  Flow *flow = flow_create(function);
  EACH_BLOCK (block, function) {
    FlowLoop *loop = flow_loop_of(flow, block);
    if (loop && loop_header(loop) == block)
      loop_set_property(loop, STAGE_OFF_PROPERTY, 1);
  }
  flow_dispose(flow);
}

void vectorize_inline_body(PassContext *context, Value function) {
  restore_exemption(context->arena, function);
  Value call = only_call_of(function);
  if (!call)
    return;
  if (ir_text_attribute(context->arena, function, VECTORIZED_ATTRIBUTE))
    ir_set_text_attribute(ir_function_of(call), VECTORIZED_ATTRIBUTE, "");
  if (llvm_inline_call(call))
    llvm_delete_function(context->host, function);
}

bool vectorize_run(PassContext *context) {
  bool changed = vectorize_prepare(context);
  Values indices = ir_calls_of(context->arena, context->module, VP_INDEX), bodies = {0};
  VEC_EACH (index, &indices)
    VEC_PUSH(context->arena, &bodies, ir_function_of(*index));
  VEC_EACH (function, &bodies)
    vectorize_body(context, *function, LLVMGetNamedFunction(context->module, VP_INDEX));
  changed |= folds_finish(context);
  Value unit_marker = LLVMGetNamedFunction(context->module, UNIT_MARKER);
  VEC_EACH (function, &bodies)
    if (!unit_marker || !ir_first_call(*function, unit_marker))
      vectorize_inline_body(context, *function);
  ir_drop_unused_declaration(context->module, VP_INDEX);
  return mathematics_finish(context) || changed || bodies.count;
}
