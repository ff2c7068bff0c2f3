// Flang compiles `do concurrent` as plain loops, one for each index, and pagelane-fc has put a call
// in the body. Those that staging leaves go on to pagelane-simd.
#include "passes/fortran/calls.h"

#include "passes/fortran/lanes.h"
#include "passes/fortran/loops.h"
#include "passes/fortran/temporaries.h"
#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"
#include "passes/stage/stage.h"

// Otherwise a local might carry values from one run of the construct to the next.
static bool runs_once(FlowLoop *loop, Value call) {
  int64_t indices = 0;
  ir_constant(LLVMGetOperand(call, 0), &indices);
  for (; loop && indices; indices--)
    loop = loop_parent(loop);
  return !loop;
}

// An index runs in 64 bits, but only over values of its own kind.
static void mark_exact_indices(FlowLoop *loop) {
  EACH_PHI (phi, loop_header(loop))
    EACH_USE (use, phi)
      if (ir_opcode(LLVMGetUser(use)) == LLVMTrunc && do_loop_trips(phi))
        LLVMSetNSW(LLVMGetUser(use), true);
}

// An iteration may read only what it has written itself, or what no iteration writes. So it can
// have its own copy of a local that nothing else uses.
static void mark_privates(FlowLoop *loop) {
  EACH_INSTRUCTION (local, LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(loop_header(loop))))
    if (ir_is_fixed_local(local) && is_used_only_in(loop, local))
      mark_private(local);
}

void mark_concurrent_loops(Value function) {
  Flow *flow = NULL;
  EACH_FUNCTION_INSTRUCTION (call, function) {
    if (!ir_calls_prefix(call, CONCURRENT_CALL))
      continue;
    flow = flow ? flow : flow_create(function);
    FlowLoop *loop = flow_loop_of(flow, LLVMGetInstructionParent(call));
    if (loop) {
      mark_exact_indices(loop);
      loop_set_property(loop, CONCURRENT_PROPERTY, CONCURRENT_MARKED);
      if (runs_once(loop, call))
        mark_privates(loop);
    }
    LLVMInstructionEraseFromParent(call);
  }
  flow_dispose(flow);
}

static bool is_left_alone(FlowLoop *loop) {
  return loop && (loop_has_property(loop, STAGE_OFF_PROPERTY) || is_left_alone(loop_parent(loop)));
}

typedef struct Induction {
  Value phi, step;
} Induction;

typedef struct Counting {
  FlowLoop *loop;
  Value trips;
  VEC(Induction) inductions;
} Counting;

static bool is_used_after(FlowLoop *loop, Value value) {
  EACH_USE (use, value)
    if (!loop_defines(loop, LLVMGetUser(use)))
      return true;
  return false;
}

static bool find_counting(Arena *arena, Evolution *evolution, FlowLoop *loop, Counting *counting) {
  if (!loop_is_simplified(loop) || loop_exiting_block(loop) != loop_header(loop) ||
      loop_latch(loop) == loop_header(loop))
    return false;
  Value before = LLVMGetBasicBlockTerminator(loop_preheader(loop));
  Formula trips = evolution_exact_repeats(evolution, loop), start, step;
  if (!trips || !formula_can_expand(evolution, trips, before))
    return false;
  *counting = (Counting){loop, .trips = formula_expand(evolution, trips, before)};
  EACH_PHI (phi, loop_header(loop))
    if (ir_is_kind(LLVMTypeOf(phi), LLVMIntegerTypeKind) && !is_used_after(loop, phi) &&
        formula_recurrence(formula_of(evolution, phi), &start, &step) == loop &&
        formula_is_invariant(evolution, step, loop) && formula_can_expand(evolution, step, before))
      VEC_PUSH(arena, &counting->inductions,
               ((Induction){phi, formula_expand(evolution, step, before)}));
  return true;
}

static void derive(Builder *b, FlowLoop *loop, Value count, const Induction *induction) {
  Value phi = induction->phi, next = ir_incoming(phi, loop_latch(loop));
  bool is_exact = ir_opcode(next) == LLVMAdd && LLVMGetNSW(next);
  Value first = LLVMBuildSExtOrBitCast(b->llvm, ir_incoming(phi, loop_preheader(loop)), b->i64, "");
  Value step = LLVMBuildSExtOrBitCast(b->llvm, induction->step, b->i64, "");
  Value gain = (is_exact ? LLVMBuildNSWMul : LLVMBuildMul)(b->llvm, count, step, "");
  Value value = (is_exact ? LLVMBuildNSWAdd : LLVMBuildAdd)(b->llvm, gain, first, "");
  if (LLVMTypeOf(phi) != b->i64)
    LLVMSetNSW(value = LLVMBuildTrunc(b->llvm, value, LLVMTypeOf(phi), ""), is_exact);
  ir_replace(phi, value);
}

// Whatever else the header computes moves to the body.
static Block open_body(Builder *b, FlowLoop *loop, Value count, Value trips) {
  Block header = loop_header(loop);
  Value branch = LLVMGetBasicBlockTerminator(header);
  bool stays = loop_contains(loop, ir_successor(header, 0));
  Block body = ir_successor(header, !stays), exit = ir_successor(header, stays);
  IR_EACH(Value, at, LLVMGetPreviousInstruction(branch), LLVMGetPreviousInstruction) {
    if (!LLVMIsAPHINode(at))
      llvm_move_before(at, llvm_first_insertion_point(body));
  }
  build_before(b, branch);
  LLVMSetCondition(branch, build_compare(b, count, LLVMIntSLT, trips));
  LLVMSetSuccessor(branch, 0, body);
  LLVMSetSuccessor(branch, 1, exit);
  return body;
}

static bool only_tests(FlowLoop *loop) {
  Block header = loop_header(loop);
  Block body = ir_successor(header, !loop_contains(loop, ir_successor(header, 0)));
  EACH_INSTRUCTION (at, header)
    if (LLVMIsAPHINode(at) ? LLVMGetTypeKind(LLVMTypeOf(at)) == LLVMIntegerTypeKind &&
                                 LLVMGetIntTypeWidth(LLVMTypeOf(at)) > 64
                           : llvm_has_side_effects(at) || is_used_after(loop, at))
      return false;
  return LLVMIsABranchInst(LLVMGetBasicBlockTerminator(header)) &&
         !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(body))) &&
         !LLVMIsAPHINode(LLVMGetFirstInstruction(body));
}

static void open_loop(PassContext *context, const Counting *counting) {
  Builder *b = context->builder;
  FlowLoop *loop = counting->loop;
  build_before(b, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
  Value trips = LLVMBuildZExtOrBitCast(b->llvm, counting->trips, b->i64, "");
  build_before(b, LLVMGetFirstInstruction(loop_header(loop)));
  Value count = LLVMBuildPhi(b->llvm, b->i64, "");
  build_before(b, LLVMGetBasicBlockTerminator(loop_latch(loop)));
  ir_add_incoming(count, ir_int(b->i64, 0), loop_preheader(loop));
  ir_add_incoming(count, LLVMBuildNSWAdd(b->llvm, count, ir_int(b->i64, 1), ""), loop_latch(loop));
  Block body = open_body(b, loop, count, trips);
  VEC_EACH (induction, &counting->inductions) {
    build_before(b, LLVMGetFirstInstruction(body));
    derive(b, loop, count, induction);
  }
  Values privates = {0};
  EACH_INSTRUCTION (local, LLVMGetEntryBasicBlock(ir_function_of(count)))
    if (is_marked_private(local) && is_used_only_in(loop, local))
      VEC_PUSH(context->arena, &privates, local);
  count_in_local(b, count, &privates);
  loop_set_property(loop, CONCURRENT_PROPERTY, CONCURRENT_READY);
}

void fortran_open_concurrent_loops(PassContext *context, Value function) {
  // A loop with a jump in it keeps its counters in memory.
  llvm_run_passes(context->host, function, "sroa<preserve-cfg>,instsimplify");
  Evolution *evolution = evolution_create(context->host, function);
  VEC(Counting) countings = {0};
  EACH_BLOCK (block, function) {
    FlowLoop *loop = evolution_loop_of(evolution, block);
    Counting counting;
    if (loop && loop_header(loop) == block && loop_has_property(loop, CONCURRENT_PROPERTY) &&
        !is_left_alone(loop) && find_counting(context->arena, evolution, loop, &counting) &&
        only_tests(loop))
      VEC_PUSH(context->arena, &countings, counting);
  }
  VEC_EACH (counting, &countings)
    open_loop(context, counting);
  evolution_dispose(evolution);
}
