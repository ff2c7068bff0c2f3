// Moves the body of a VP loop, with its private variables, to a function of its own.
#include "passes/vectorize/outline.h"

#include "passes/ir/evolution.h"
#include "passes/ir/flow.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/stage/stage.h"
#include "passes/vectorize/body.h"
#include "passes/vectorize/vectorize.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Clang marks the calls that report a failed check, of UBSan or -ftrapv.
static bool has_run_time_checks(Value function) {
  unsigned mark = ir_metadata_kind(LLVMGetValueContext(function), "nosanitize");
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    if (LLVMIsACallInst(instruction) && LLVMGetMetadata(instruction, mark))
      return true;
  return false;
}

void report_scalar(Value at, const char *reason) {
  // Such checks hide the loop's form, so any other reason would blame the wrong code.
  if (has_run_time_checks(ir_function_of(at)))
    reason = "it has run-time checks for undefined behaviour; compile without -fsanitize and "
             "-ftrapv for speed";
  report(REPORT_MISSED, VECTORIZE_PASS, "NotVectorized", at, "loop not vectorized: %s", reason);
}

static bool is_used_only_in_body(const MarkedLoop *loop, Value local) {
  EACH_USE (use, local)
    if (!marked_loop_body_has(loop, LLVMGetUser(use)))
      return false;
  return LLVMGetFirstUse(local);
}

Values locals_used_in_body(Arena *arena, const MarkedLoop *loop) {
  Values locals = {0};
  Map seen = {0};
  VEC_EACH (block, &loop->body)
    EACH_INSTRUCTION (instruction, *block)
      for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        Value local = LLVMIsAAllocaInst(LLVMGetOperand(instruction, i));
        if (!local || map_get(&seen, local))
          continue;
        map_put(arena, &seen, local, local);
        VEC_PUSH(arena, &locals, local);
      }
  return locals;
}

static bool has_escaping_private(const MarkedLoop *loop) {
  VEC_EACH (block, &loop->body)
    EACH_INSTRUCTION (instruction, *block)
      if (ir_is_intrinsic(instruction, "llvm.lifetime.start") &&
          ir_is_fixed_local(LLVMGetOperand(instruction, 0)))
        return true;
  return false;
}

// In the body, private variables are safe from SROA, which would carry them around the loop.
static const char *sink_privates(Arena *arena, const MarkedLoop *loop, Map *sunk) {
  Values locals = locals_used_in_body(arena, loop);
  VEC_EACH (entry, &locals) {
    Value local = *entry;
    if (marked_loop_body_has(loop, local) || !(ir_is_fixed_local(local) || map_get(sunk, local)))
      continue;
    if (is_used_only_in_body(loop, local)) {
      llvm_move_before(local, ir_first_non_phi(loop->body.items[0]));
      map_put(arena, sunk, local, local);
    }
  }
  return has_escaping_private(loop)
             ? "the address of one of its variables is used outside it; keep that in the body"
             : NULL;
}

static void raise_privates(Value function, const Map *sunk) {
  EACH_FUNCTION_INSTRUCTION (local, function)
    if (LLVMIsAAllocaInst(local) && map_get(sunk, local) && local != ir_first_in_function(function))
      llvm_move_before(local, ir_first_in_function(function));
}

// How often the body runs, given that it does.
static Value build_trip_count(Builder *b, const MarkedLoop *loop, Counting counting, Value first) {
  bool inclusive = counting.predicate == LLVMIntSLE || counting.predicate == LLVMIntULE;
  bool runs_ahead = !loop->tests_first && !counting.tested_ahead;
  Value span = LLVMBuildZExt(b->llvm, build_sub(b, counting.bound, first), b->i64, "");
  Value count = build_add(b, span, ir_int(b->i64, inclusive + runs_ahead));
  if (loop->tests_first)
    return count;
  Value tested = build_add(b, first, ir_int(LLVMTypeOf(first), counting.tested_ahead));
  Value repeats = build_compare(b, tested, counting.predicate, counting.bound);
  return build_select(b, repeats, count, ir_int(b->i64, 1));
}

void declare_opaque(Value function) {
  enum { ONLY_INACCESSIBLE_MEMORY = 3 << 2 };
  ir_add_attribute(function, "memory", ONLY_INACCESSIBLE_MEMORY);
  ir_add_attribute(function, "nounwind", 0);
  ir_add_attribute(function, "willreturn", 0);
  ir_add_attribute(function, "nocallback", 0);
}

static Value build_index(Builder *b, Value lo, Value hi) {
  Value index = build_call(b, VP_INDEX, b->i64, VALUES(lo, hi));
  declare_opaque(ir_callee(index));
  return index;
}

// An `int` counter cannot wrap. Told so, LLVM uses the index as it is, and lanes need no check.
static void bound_index(Builder *b, Value index, Value first) {
  unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(first));
  if (bits >= 64)
    return;
  int64_t end = 1LL << (bits - 1), start = -end;
  if (LLVMIsAConstantInt(first))
    start = LLVMConstIntGetSExtValue(first);
  LLVMSetMetadata(
      index, ir_metadata_kind(b->context, "range"),
      LLVMMDNodeInContext(b->context, VALUES(ir_int(b->i64, start), ir_int(b->i64, end))));
}

static void redirect(Builder *b, Block block, Block target) {
  Value branch = LLVMGetBasicBlockTerminator(block);
  build_before(b, branch);
  LLVMBuildBr(b->llvm, target);
  LLVMInstructionEraseFromParent(branch);
}

// Turns the loop into one pass through its body, at an arbitrary index.
static void open_loop(Builder *b, const MarkedLoop *loop, Counting counting, Value marker) {
  Value first = ir_incoming(counting.counter, loop->preheader);
  build_before(b, LLVMGetBasicBlockTerminator(loop->tests_first ? loop->header : loop->preheader));
  Value lo = LLVMBuildSExt(b->llvm, first, b->i64, "");
  Value hi = build_add(b, lo, build_trip_count(b, loop, counting, first));
  build_before(b, ir_first_non_phi(loop->body.items[0]));
  build_located_at(b, marker);
  Value index = build_index(b, lo, hi);
  if (loop->tests_first && counting.predicate == LLVMIntSLT)
    bound_index(b, index, first);
  index = LLVMBuildTrunc(b->llvm, index, LLVMTypeOf(first), "");
  if (loop->tests_first && LLVMIsATruncInst(index) && counting.predicate >= LLVMIntSGT)
    LLVMSetNSW(index, true); // so that widening it again gives the index
  if (loop->tests_first) {
    Value test = LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->header));
    LLVMSetOperand(test, LLVMGetOperand(test, 1) == counting.counter, first);
    EACH_PHI (phi, loop->exit)
      ir_add_incoming(phi, ir_incoming(phi, loop->header), loop->latch);
  }
  ir_replace(counting.counter, index);
  bool is_signed = counting.predicate == LLVMIntSLT || counting.predicate == LLVMIntSLE;
  if (loop->tests_first && is_signed && LLVMIsATruncInst(index))
    widen_subscripts(b, loop, index);
  redirect(b, loop->latch, loop->exit);
}

static void give_up(Value marker, const char *obstacle) {
  report_scalar(marker, obstacle);
  LLVMInstructionEraseFromParent(marker);
}

static const char *match(Arena *arena, Flow *flow, Value marker, MarkedLoop *loop,
                         Counting *counting) {
  const char *obstacle = marked_loop_find(arena, flow, marker, loop);
  if (obstacle || (obstacle = marked_loop_counting(loop, counting)))
    return obstacle;
  return llvm_can_extract(loop->body.items, loop->body.count)
             ? NULL
             : "control enters or leaves its body by a jump or an exception; move that out";
}

static void pass_on_terms(Arena *arena, Value marker, Value function) {
  unsigned count = LLVMGetCallSiteAttributeCount(marker, LLVMAttributeFunctionIndex);
  LLVMAttributeRef *terms = ARENA_ARRAY(arena, LLVMAttributeRef, count);
  LLVMGetCallSiteAttributes(marker, LLVMAttributeFunctionIndex, terms);
  for (unsigned i = 0; i < count; i++)
    if (LLVMIsStringAttribute(terms[i]))
      LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, terms[i]);
}

// Extraction lays the blocks out as they are listed, and their layout tells the source's order.
static void list_as_laid_out(MarkedLoop *loop) {
  Block block = loop->body.items[0], entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
  for (int listed = 0; listed < loop->body.count;) {
    if (map_get(&loop->in_body, block))
      loop->body.items[listed++] = block;
    block = LLVMGetNextBasicBlock(block) ? LLVMGetNextBasicBlock(block) : entry;
  }
}

static void outline_loop(PassContext *context, Flow *flow, Value marker, const Map *sunk,
                         const Map *restricted) {
  MarkedLoop loop;
  Counting counting;
  const char *obstacle = match(context->arena, flow, marker, &loop, &counting);
  if (obstacle) {
    give_up(marker, obstacle);
    return;
  }
  bool is_exempt = loop_has_property(flow_loop_of(flow, loop.header), STAGE_OFF_PROPERTY);
  bool is_simd = LLVMGetCallSiteStringAttribute(marker, LLVMAttributeFunctionIndex, SIMD_ATTRIBUTE,
                                                strlen(SIMD_ATTRIBUTE));
  if (is_simd)
    list_as_laid_out(&loop);
  open_loop(context->builder, &loop, counting, marker);
  Value function = llvm_extract_function(loop.body.items, loop.body.count, "vp");
  pass_on_terms(context->arena, marker, function);
  pass_on_restricted(context->arena, restricted, function);
  if (is_exempt)
    ir_set_text_attribute(function, STAGE_OFF_PROPERTY, "");
  LLVMInstructionEraseFromParent(marker);
  ir_remove_attribute(function, "alwaysinline");
  ir_add_attribute(function, "noinline", 0);
  raise_privates(function, sunk);
  body_keep_nests(function);
  if (is_simd)
    body_note_places(context->arena, function);
}

static Values markers_in(Arena *arena, Value function, Value marker_function) {
  Values markers = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    if (ir_callee(instruction) == marker_function)
      VEC_PUSH(arena, &markers, instruction);
  return markers;
}

static Map sink_all_privates(Arena *arena, Value function, Value marker_function) {
  Map sunk = {0};
  Flow *flow = flow_create(function);
  Values markers = markers_in(arena, function, marker_function);
  VEC_EACH (marker, &markers) {
    MarkedLoop loop;
    const char *obstacle = marked_loop_find(arena, flow, *marker, &loop);
    if (obstacle || (obstacle = sink_privates(arena, &loop, &sunk)))
      give_up(*marker, obstacle);
  }
  flow_dispose(flow);
  return sunk;
}

void outline_loops(PassContext *context, Value function, Value marker_function) {
  llvm_remove_unreachable_blocks(function);
  llvm_run_passes(context->host, function, "loop-simplify");
  Map sunk = sink_all_privates(context->arena, function, marker_function);
  llvm_run_passes(context->host, function, "sroa<modify-cfg>,simplifycfg,loop-simplify");
  Map restricted = find_restricted(context->arena, function);
  // One analysis serves all: outlining deletes no block, and changes no other loop's ends.
  Flow *flow = flow_create(function);
  Values markers = markers_in(context->arena, function, marker_function);
  VEC_EACH (marker, &markers)
    if (ir_function_of(*marker) == function)
      outline_loop(context, flow, *marker, &sunk, &restricted);
  flow_dispose(flow);
  raise_privates(function, &sunk);
}
