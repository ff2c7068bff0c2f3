// Offers each loop to the planner, from the outside in, and says what became of its arrays. The
// loops inside a plain copy are offered in turn, since they may be long where the outer one is not.
#include "passes/stream/stream.h"

#include "passes/ir/names.h"
#include "passes/ir/report.h"
#include "passes/ir/versions.h"
#include "passes/stage/stage.h"
#include "passes/stream/plan.h"
#include "passes/tile/tile.h"

#include <llvm-c/DebugInfo.h>

// Loop properties, which copies inherit.
static const char offered[] = "pagelane.stream.offered", forked[] = "pagelane.stream.forked";
static const char clean_up[] = "instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse,adce,"
                               "simplifycfg,sink";

// Each change makes the analyses of its function stale.
enum { MAX_CHANGES_IN_FUNCTION = 100, MAX_FORKED_BLOCKS = 400, MAX_BOUND_DEPTH = 6 };

typedef struct Streamer {
  PassContext *context;
  Value function;
  Evolution *evolution;
  Map refused; // the headers of loops
  Map covered; // the starts of loops in a streamed nest, whose plain copies need no remark
  Map said;    // a loop and its copies get each remark once
} Streamer;

static void say(Streamer *s, ReportKind kind, FlowLoop *loop, const char *text) {
  Arena *arena = s->context->arena;
  Value at = LLVMGetBasicBlockTerminator(loop_latch(loop) ? loop_latch(loop) : loop_header(loop));
  LLVMMetadataRef own = LLVMInstructionGetDebugLoc(at);
  LLVMInstructionSetDebugLoc(at, loop_start(loop));
  const char *key = arena_format(arena, "%s %s", ir_place(arena, at), text);
  if (!map_get_text(&s->said, key))
    report(kind, STAGE_PASS, kind == REPORT_PASSED ? "Streamed" : "NotStreamed", at, "%s", text);
  map_put_text(arena, &s->said, key, s);
  LLVMInstructionSetDebugLoc(at, own);
}

// What an outer loop cannot stream, one inside it still may.
static void report_tracks(Streamer *s, const Plan *plan, bool is_streamed) {
  Arena *arena = s->context->arena;
  if (!report_is_wanted(s->context->module, STAGE_PASS))
    return;
  Namer namer = namer_create(arena, s->function);
  VEC_EACH (track, &plan->tracks) {
    const char *name = "";
    VEC_EACH (site, &track->sites)
      name = track->name = *name ? name : namer_array(&namer, site->access);
    if (track->on_chip)
      say(s, REPORT_PASSED, plan->root.loop,
          arena_format(arena, "%s: %s", *name ? name : "an array",
                       track->is_object ? "pinned on chip" : "streamed through on-chip buffers"));
    else if (*name && track->obstacle && (is_streamed || loop_is_innermost(plan->root.loop)))
      say(s, REPORT_MISSED, plan->root.loop,
          arena_format(arena, "%s: left to the cache: %s", name, track->obstacle));
  }
}

static bool comes_from_memory(Value value, FlowLoop *loop, int depth) {
  if (!loop_defines(loop, value) || depth == MAX_BOUND_DEPTH)
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (comes_from_memory(LLVMGetOperand(value, i), loop, depth + 1))
      return true;
  return LLVMIsALoadInst(value);
}

// The runs of a sparse or triangular inner loop are too short to bear a test each.
static bool has_ragged_runs(const Plan *plan) {
  FlowLoop *loop = plan->root.loop, *parent = loop_parent(loop);
  Formula start, step;
  if (!parent || !loop_is_innermost(loop) ||
      formula_is_invariant(plan->evolution, plan->root.repeats, parent))
    return false;
  return formula_recurrence(formula_without_wrapping(plan->evolution, plan->root.repeats), &start,
                            &step) == parent ||
         comes_from_memory(LLVMGetCondition(LLVMGetBasicBlockTerminator(loop_latch(loop))), parent,
                           0);
}

static bool can_fork(const Plan *plan, FlowLoop *loop) {
  return loop_block_count(loop) <= MAX_FORKED_BLOCKS && loop_is_simplified(loop) &&
         loop_can_copy(loop) && !loop_has_property(loop, forked) &&
         formula_is_invariant(plan->evolution, plan->root.repeats, loop) &&
         formula_can_expand(plan->evolution, plan->root.repeats,
                            LLVMGetBasicBlockTerminator(loop_preheader(loop)));
}

// LLVM unrolls a loop that ends by an inequality only while it sees the tests that lead there.
static bool needs_own_entry(FlowLoop *loop) {
  Value test = LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(loop_latch(loop))));
  return !loop_has_property(loop, forked) && test && LLVMGetICmpPredicate(test) > LLVMIntNE;
}

// Asks once, before the loops around it, whether a loop is long. Their copy takes the long case,
// and is offered again.
static bool fork_on_length(const Plan *plan) {
  Builder *b = plan->context->builder;
  FlowLoop *top = plan->root.loop;
  while (loop_parent(top) && can_fork(plan, loop_parent(top)))
    top = loop_parent(top);
  if ((top == plan->root.loop && !needs_own_entry(top)) || !plan->least_count ||
      formula_constant(plan->root.repeats))
    return false;
  for (FlowLoop *loop = plan->root.loop; loop != loop_parent(top); loop = loop_parent(loop))
    loop_set_property(loop, forked, 1);
  Value entry = LLVMGetBasicBlockTerminator(loop_preheader(top));
  Value repeats = formula_expand(plan->evolution, plan->root.repeats, entry);
  VEC(FlowLoop *) alike = {0};
  EACH_LOOP_BLOCK (block, top) {
    FlowLoop *loop = evolution_loop_of(plan->evolution, block);
    if (loop == plan->root.loop ||
        (loop_is_innermost(loop) &&
         evolution_exact_repeats(plan->evolution, loop) == plan->root.repeats))
      VEC_PUSH(plan->context->arena, &alike, loop);
  }
  Block long_case =
      copy_loop(plan->context->arena, plan->context->builder, plan->evolution, top, &(Map){0});
  VEC_EACH (loop, &alike)
    loop_set_property(*loop, offered, 1);
  build_before(b, entry);
  build_requirement(b, entry, build_not(b, build_is_long(b, repeats, plan->least_count)),
                    long_case);
  return true;
}

static const char *read_loop(Plan *plan, FlowLoop *loop) {
  if (!counted_read(plan->evolution, plan->context->builder, loop, &plan->root))
    return "its count is not known at its start; give it one exit, and a bound in a local variable";
  if (!loop_can_copy(loop))
    return "it has a computed goto";
  return has_ragged_runs(plan) ? "its length changes from one run to the next" : plan_tracks(plan);
}

// Says whether the function changed.
static bool offer(Streamer *s, FlowLoop *loop) {
  Plan plan = {.context = s->context, .evolution = s->evolution};
  const char *obstacle = read_loop(&plan, loop);
  FlowLoop *parent = loop_parent(loop);
  bool is_covered = loop_start(loop) && map_get(&s->covered, loop_start(loop));
  if (obstacle && !is_covered && loop_is_innermost(loop) &&
      !(parent && loop_has_property(parent, offered)))
    say(s, REPORT_MISSED, loop, arena_format(s->context->arena, "loop not streamed: %s", obstacle));
  if (obstacle)
    return false;
  bool is_streamed = plan_choose(&plan);
  if (is_streamed && fork_on_length(&plan))
    return true;
  if (is_streamed || !is_covered)
    report_tracks(s, &plan, is_streamed);
  if (!is_streamed)
    return false;
  EACH_LOOP_BLOCK (block, loop) {
    LLVMMetadataRef start = loop_start(evolution_loop_of(s->evolution, block));
    if (start)
      map_put(s->context->arena, &s->covered, start, s);
  }
  loop_set_property(loop, offered, 1);
  emit_entry(&plan);
  emit_chunks(&plan);
  return true;
}

// The outermost loop around `block` that is still to be offered.
static FlowLoop *loop_to_offer(const Streamer *s, Block block) {
  FlowLoop *found = NULL;
  for (FlowLoop *loop = evolution_loop_of(s->evolution, block); loop; loop = loop_parent(loop))
    if (loop_has_property(loop, STAGE_OFF_PROPERTY))
      return NULL;
    else if (!loop_has_property(loop, offered) && !map_get(&s->refused, loop_header(loop)))
      found = loop;
  return found;
}

static bool change_one(Streamer *s) {
  EACH_BLOCK (block, s->function)
    for (FlowLoop *loop; (loop = loop_to_offer(s, block));) {
      if (!nest_has_property(s->evolution, loop, STAGE_OFF_PROPERTY) && offer(s, loop))
        return true;
      map_put(s->context->arena, &s->refused, loop_header(loop), s);
    }
  return false;
}

// Preparing nests for tiling leaves such blocks, and under opt nothing runs in between.
static bool has_empty_latch(Value function) {
  Flow *flow = flow_create(function);
  bool found = false;
  EACH_BLOCK (block, function) {
    FlowLoop *loop = flow_loop_of(flow, block);
    found |= loop && loop_latch(loop) == block && ir_successor_count(block) == 1 &&
             LLVMIsABranchInst(LLVMGetFirstInstruction(block));
  }
  flow_dispose(flow);
  return found;
}

static void stream_function(PassContext *context, Value function) {
  Streamer s = {.context = context, .function = function};
  if (has_empty_latch(function))
    llvm_run_passes(context->host, function, "loop(loop-rotate)");
  int changes = 0;
  for (bool goes_on = true; goes_on && changes < MAX_CHANGES_IN_FUNCTION; changes += goes_on) {
    s.evolution = evolution_create(context->host, function);
    goes_on = change_one(&s);
    evolution_dispose(s.evolution);
  }
  if (changes)
    llvm_run_passes(context->host, function, clean_up);
}

bool stream_run(PassContext *context) {
  if (options_stage(context->options, context->level) != STAGE_AUTO || !context->level ||
      !context->machine->figures.onchip.size)
    return false;
  EACH_FUNCTION (function, context->module)
    if (!LLVMIsDeclaration(function) && !has_attribute_against(function) &&
        !ir_text_attribute(context->arena, function, STAGED_ATTRIBUTE))
      stream_function(context, function);
  return true;
}
