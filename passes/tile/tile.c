// Offers each nest to the planner, from the outside in, and says what became of it.
#include "passes/tile/tile.h"

#include "passes/ir/report.h"
#include "passes/stage/markers.h"
#include "passes/stage/stage.h"
#include "passes/tile/emit.h"
#include "passes/tile/print.h"
#include "passes/vectorize/unit.h"
#include "passes/vectorize/vectorize.h"

#include <string.h>

// Each staged nest makes the analyses of its function stale.
enum { MAX_STAGED_IN_FUNCTION = 100 };

typedef struct Tiler {
  PassContext *context;
  Value function;
  Target target;
  Evolution *evolution;
  Map settled;    // the headers of loops that need no further look
  Map opened;     // those of loops whose inner nests do
  bool is_second; // an earlier target has said why nests are not staged
  Blocks staged;  // the headers of the original nests
} Tiler;

bool has_attribute_against(Value function) {
  static const char *const names[] = {"optnone",
                                      "optsize",
                                      "naked",
                                      "strictfp",
                                      "cold",
                                      "sanitize_address",
                                      "sanitize_thread",
                                      "sanitize_memory",
                                      "sanitize_hwaddress",
                                      "sanitize_type",
                                      "presplitcoroutine"};
  for (int i = 0; i < COUNT_OF(names); i++)
    if (ir_has_attribute(function, names[i]))
      return true;
  return false;
}

static bool is_directed(FlowLoop *loop) { return loop_has_property(loop, STAGE_TILE_PROPERTY "0"); }

typedef enum Outcome { OUTCOME_STAGED, OUTCOME_LEFT, OUTCOME_TRY_INNER } Outcome;

// `loop` if it is a VP loop; else one within it, or NULL.
static FlowLoop *vp_loop_in(const Tiler *t, FlowLoop *loop) {
  FlowLoop *found = NULL;
  Value marker = LLVMGetNamedFunction(t->context->module, VP_LOOP_MARKER);
  for (LLVMUseRef use = marker ? LLVMGetFirstUse(marker) : NULL; use && found != loop;
       use = LLVMGetNextUse(use)) {
    Block block = LLVMGetInstructionParent(LLVMGetUser(use));
    if (LLVMGetBasicBlockParent(block) == t->function && loop_contains(loop, block))
      found = evolution_loop_of(t->evolution, block);
  }
  return found;
}

// Users can do nothing about DPC's own functions, or the loops that lead to a VP loop.
static bool is_scaffolding(const Tiler *t, FlowLoop *loop) {
  static const char prefix[] = "__dpc_";
  FlowLoop *vp_loop = vp_loop_in(t, loop);
  return (vp_loop && vp_loop != loop) || !strncmp(ir_name(t->function), prefix, strlen(prefix));
}

static Outcome refuse(Tiler *t, FlowLoop *loop, Obstacle obstacle, Outcome outcome) {
  Value place = LLVMGetBasicBlockTerminator(loop_header(loop));
  unsigned line = obstacle.at ? ir_location(t->context->arena, obstacle.at).line : 0;
  ReportKind kind = obstacle.reason == plan_gains_nothing ? REPORT_ANALYSIS : REPORT_MISSED;
  if (!t->is_second && !is_scaffolding(t, loop))
    report(kind, STAGE_PASS, "NotStaged", place, "nest not staged: %s%s", obstacle.reason,
           line ? arena_format(t->context->arena, " (line %u)", line) : "");
  return outcome;
}

// Loops of one iteration are none.
static bool is_single_loop(const Nest *nest) {
  VEC_EACH (statement, &nest->statements)
    for (const Loop *loop = (*statement)->loop; loop->depth > 1; loop = loop->parent)
      if (loop->most_trips != 1)
        return false;
  return true;
}

static Obstacle read_nest(Tiler *t, Nest *nest, FlowLoop *loop, Sets *sets) {
  return nest_read(nest, sets, t->context->builder, t->evolution, loop, t->target.is_direct);
}

static bool takes_single_loops(const Target *target) {
  return target->has_chip || target->has_unit;
}

// LLVM would warn that it could not vectorize the loop as written, which is only a fallback.
static void meet_request_for_vectors(const Tiler *t, FlowLoop *loop) {
  if (t->target.has_unit && loop_has_property(loop, "llvm.loop.vectorize.enable"))
    loop_set_property(loop, "llvm.loop.isvectorized", 1);
}

static bool try_as_ragged(Tiler *t, FlowLoop *loop) {
  if (!give_ragged_loop_to_unit(t->context, t->evolution, loop))
    return false;
  report(REPORT_PASSED, STAGE_PASS, "Staged", LLVMGetBasicBlockTerminator(loop_header(loop)),
         "staged nest: its outermost loop in lanes, as written");
  VEC_PUSH(t->context->arena, &t->staged, loop_header(loop));
  return true;
}

static Outcome try_nest(Tiler *t, FlowLoop *loop, Sets *sets) {
  static const Obstacle over_budget = {.reason = "its analysis would take too long; split it"};
  Nest nest;
  Plan plan;
  Obstacle obstacle = read_nest(t, &nest, loop, sets);
  if (obstacle.reason && t->target.is_direct && try_as_ragged(t, loop))
    return OUTCOME_STAGED;
  if (obstacle.reason || sets_failed(sets))
    return refuse(t, loop, sets_failed(sets) ? over_budget : obstacle, OUTCOME_TRY_INNER);
  if (!takes_single_loops(&t->target) && !is_directed(loop) && is_single_loop(&nest))
    return OUTCOME_LEFT;
  if ((obstacle.reason = link_time_obstacle(t->context->module, &nest)))
    return refuse(t, loop, obstacle, OUTCOME_TRY_INNER);
  int as_read = nest.statements.count;
  if (!t->target.is_direct)
    nest_privatize(&nest);
  obstacle.reason = plan_nest(&plan, &nest, t->target);
  // What fails with private work arrays, each of which adds a statement, may succeed without.
  if (obstacle.reason && nest.statements.count > as_read && !read_nest(t, &nest, loop, sets).reason)
    obstacle.reason = plan_nest(&plan, &nest, t->target);
  // A unit gains from an inner loop by itself, which is simpler to plan.
  if (obstacle.reason || sets_failed(sets))
    return refuse(t, loop, sets_failed(sets) ? over_budget : obstacle,
                  t->target.is_direct && (sets_failed(sets) || !plan.main) ? OUTCOME_TRY_INNER
                                                                           : OUTCOME_LEFT);
  sets_lift_budget(sets);
  check_directed_tiles(&plan, t->context->machine);
  report_plan(&plan, t->context->builder);
  if (t->context->options->print_plan)
    print_plan(&plan, t->context->builder);
  loop_set_property(loop, STAGE_OFF_PROPERTY, !t->target.is_first);
  meet_request_for_vectors(t, loop);
  VEC_PUSH(t->context->arena, &t->staged, loop_header(loop));
  emit_plan(t->context, &plan);
  return OUTCOME_STAGED;
}

static Outcome consider(Tiler *t, FlowLoop *loop) {
  static const Obstacle has_pragma = {
      .reason = "a pragma asks for vectors in an inner loop; without it, the nest may be tiled"};
  if (loop_has_property(loop, STAGE_OFF_PROPERTY))
    return OUTCOME_LEFT;
  // A cache needs no help with a single loop.
  if (!takes_single_loops(&t->target) && loop_is_innermost(loop) && !is_directed(loop))
    return OUTCOME_LEFT;
  if (t->target.vector_bits && vp_loop_in(t, loop) == loop)
    return OUTCOME_LEFT;
  if (nest_has_property(t->evolution, loop, STAGE_OFF_PROPERTY))
    return OUTCOME_TRY_INNER;
  // Such a request may allow what we would not dare, as to reorder a sum.
  if (t->target.vector_bits &&
      nest_has_property(t->evolution, loop, "llvm.loop.vectorize.enable") &&
      !(t->target.has_unit && loop_is_innermost(loop)))
    return loop_has_property(loop, "llvm.loop.vectorize.enable") || t->target.has_unit
               ? OUTCOME_TRY_INNER
               : refuse(t, loop, has_pragma, OUTCOME_TRY_INNER);
  Obstacle obstacle = nest_glance(loop);
  if (obstacle.reason)
    return refuse(t, loop, obstacle, OUTCOME_TRY_INNER);
  Arena arena = {0};
  Sets sets = sets_create(&arena);
  Outcome outcome = try_nest(t, loop, &sets);
  sets_dispose(&sets);
  arena_free(&arena);
  return outcome;
}

// The outermost loop around `block` that has not been looked at, unless one around it is settled.
static FlowLoop *next_loop(Tiler *t, Block block) {
  FlowLoop *next = NULL;
  for (FlowLoop *loop = evolution_loop_of(t->evolution, block); loop; loop = loop_parent(loop)) {
    if (map_get(&t->settled, loop_header(loop)))
      return NULL;
    next = map_get(&t->opened, loop_header(loop)) ? next : loop;
  }
  return next;
}

static bool stage_one(Tiler *t) {
  EACH_BLOCK (block, t->function)
    for (FlowLoop *loop; (loop = next_loop(t, block));) {
      Outcome outcome = consider(t, loop);
      map_put(t->context->arena, outcome == OUTCOME_TRY_INNER ? &t->opened : &t->settled,
              loop_header(loop), t);
      if (outcome == OUTCOME_STAGED)
        return true;
    }
  return false;
}

// The model and on-chip memory serve one thread.
static bool has_threads(const PassContext *context) {
  return context->options->parallel && !context->machine->modelled &&
         !context->machine->figures.onchip.size;
}

static bool has_unit(const PassContext *context) {
  return context->machine->modelled && context->machine->figures.vector.length > 1 &&
         options_vectorize(context->options, context->level);
}

// The vectors of 32-bit Arm flush tiny numbers to zero, so lanes would change results.
static bool has_exact_vectors(const PassContext *context) {
  const char *triple = LLVMGetTarget(context->module);
  return context->builder->size == context->builder->i64 ||
         (strncmp(triple, "arm", 3) != 0 && strncmp(triple, "thumb", 5) != 0);
}

static Target target_of(PassContext *context, Value function) {
  const Figures *figures = &context->machine->figures;
  bool has_vectors = figures->vector.length != 1 && has_exact_vectors(context) &&
                     options_vectorize(context->options, context->level);
  bool has_chip = figures->onchip.size > 0;
  return (Target){figures,
                  has_chip,
                  has_vectors ? vector_unit_of(context, function).bits : 0,
                  has_threads(context),
                  has_unit(context),
                  .is_direct = has_unit(context) && !has_chip,
                  .is_ported = context->machine->ported,
                  .is_first = has_unit(context) && has_chip};
}

static void stage_all(Tiler *t) {
  for (bool goes_on = true; goes_on && t->staged.count < MAX_STAGED_IN_FUNCTION;) {
    t->evolution = evolution_create(t->context->host, t->function);
    goes_on = stage_one(t);
    evolution_dispose(t->evolution);
  }
}

// What is too small for tiles on a chip, or cannot be copied there, may still use the unit.
static void stage_again_for_unit(const Tiler *first) {
  Tiler t = {first->context, first->function, first->target, .is_second = true};
  t.target.has_chip = t.target.is_first = false;
  t.target.is_direct = true;
  stage_all(&t);
  Flow *flow = flow_create(t.function);
  VEC_EACH (header, &first->staged)
    if (flow_loop_of(flow, *header))
      loop_set_property(flow_loop_of(flow, *header), STAGE_OFF_PROPERTY, 1);
  flow_dispose(flow);
}

static bool tile_function(PassContext *context, Value function) {
  bool has_chip = context->machine->figures.onchip.size;
  // Most VP loops are best left to the vectorizer as they are.
  Value marker = LLVMGetNamedFunction(context->module, VP_LOOP_MARKER);
  if (has_attribute_against(function) ||
      (!has_chip && marker && ir_first_call(function, marker) &&
       (has_unit(context) || !nest_surrounds_vp_loop(context->arena, function))) ||
      !nest_may_be_in(context->arena, function, has_chip || has_unit(context) ? 1 : 2))
    return false;
  // Even a harmless change can steer LLVM to other code, and so is undone if it leads to nothing.
  Value backup = has_chip ? NULL : ir_back_up_body(function);
  nest_prepare_function(context, function);
  if (has_unit(context))
    llvm_run_passes(context->host, function, "lower-switch,break-crit-edges");
  Tiler t = {context, function, .target = target_of(context, function)};
  stage_all(&t);
  if (t.target.is_first)
    stage_again_for_unit(&t);
  if (backup && !t.staged.count)
    llvm_restore_body(context->host, function, backup);
  if (backup)
    llvm_delete_function(context->host, backup);
  return t.staged.count || !backup;
}

// Only with ELF may the runtime, which staged code refers to weakly, be absent from the link. A
// Band is written in this machine's byte order, and needs words of 32 bits.
static bool target_can_be_staged(const Builder *b) {
  const char *layout = LLVMGetDataLayoutStr(b->module);
  return (!strstr(layout, "m:") || strstr(layout, "m:e")) &&
         LLVMByteOrder(b->layout) == LLVMLittleEndian && LLVMGetIntTypeWidth(b->size) >= 32;
}

bool tile_run(PassContext *context) {
  if (options_stage(context->options, context->level) != STAGE_AUTO || !context->level ||
      !target_can_be_staged(context->builder))
    return false;
  Values functions = functions_to_stage(context, has_unit(context));
  bool changed = false;
  VEC_EACH (function, &functions)
    changed |= tile_function(context, *function);
  nest_settle_swaps(context);
  return changed;
}
