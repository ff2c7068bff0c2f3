// Brings nests into a form that can be read.
//
// This runs before LLVM optimizes. Its loop passes would hoist loads, carry elements round in
// registers and copy whole nests, all of which hides the statements that the user wrote.
#include "passes/fortran/fortran.h"
#include "passes/ir/utilities.h"
#include "passes/nest/nest.h"
#include "passes/vectorize/vectorize.h"
#include "support/map.h"

#include <string.h>

enum { MAX_ROUNDS = 6, MAX_CALLEE_SIZE = 400, MAX_SMALL_BYTES = 256 };

// It goes if one side is a variable that is split into scalars.
static bool copies_small_object(Value call) {
  int64_t bytes;
  return (ir_is_intrinsic(call, "llvm.memcpy") || ir_is_intrinsic(call, "llvm.memset")) &&
         ir_constant(LLVMGetOperand(call, 2), &bytes) && bytes <= MAX_SMALL_BYTES;
}

// Code for one processor may not run on another, or may fuse other operations there.
static bool keeps_target(Value call) {
  static const char name[] = "target-features";
  Value functions[] = {ir_function_of(call), ir_callee(call)};
  LLVMAttributeRef features[COUNT_OF(functions)];
  for (int i = 0; i < COUNT_OF(functions); i++)
    features[i] =
        LLVMGetStringAttributeAtIndex(functions[i], LLVMAttributeFunctionIndex, name, strlen(name));
  return features[0] == features[1];
}

// Whether `call` is harmless, or would be if it and its own calls were inlined.
static bool can_vanish(Value call, int budget) {
  if (is_pure_call(call) || copies_small_object(call))
    return true;
  if (!budget || !may_inline(call) || !keeps_target(call) ||
      ir_has_attribute(ir_callee(call), "optnone") ||
      ir_instruction_count(ir_callee(call)) > MAX_CALLEE_SIZE)
    return false;
  EACH_FUNCTION_INSTRUCTION (instruction, ir_callee(call))
    if (ir_is_call(instruction) && !can_vanish(instruction, budget - 1))
      return false;
  return true;
}

typedef struct Survey {
  Map spoilt; // loops with a call that must stay
  Values calls;
} Survey;

static Survey survey_calls(Arena *arena, Flow *flow, Value function) {
  Survey survey = {0};
  EACH_BLOCK (block, function) {
    FlowLoop *innermost = flow_loop_of(flow, block);
    EACH_INSTRUCTION (call, block) {
      if (!innermost || map_get(&survey.spoilt, innermost))
        break;
      if (!ir_is_call(call) || is_pure_call(call) || copies_small_object(call) ||
          (is_fill(call) && !loop_is_innermost(innermost)))
        continue;
      if (can_vanish(call, MAX_ROUNDS))
        VEC_PUSH(arena, &survey.calls, call);
      else
        for (FlowLoop *loop = innermost; loop; loop = loop_parent(loop))
          map_put(arena, &survey.spoilt, loop, loop);
    }
  }
  return survey;
}

static bool inline_round(Arena *arena, Value function) {
  Flow *flow = flow_create(function);
  Survey survey = survey_calls(arena, flow, function);
  Values calls = {0};
  VEC_EACH (call, &survey.calls)
    if (!map_get(&survey.spoilt, flow_loop_of(flow, LLVMGetInstructionParent(*call))))
      VEC_PUSH(arena, &calls, *call);
  flow_dispose(flow);
  int room = 4 * NEST_MAX_INSTRUCTIONS - ir_instruction_count(function);
  bool inlined = false;
  VEC_EACH (call, &calls)
    if ((room -= ir_instruction_count(ir_callee(*call))) > 0)
      inlined |= llvm_inline_call(*call);
  return inlined;
}

// Before inlining, a call may hide any number of loops.
bool nest_may_be_in(Arena *arena, Value function, int least_depth) {
  Flow *flow = flow_create(function);
  Survey survey = survey_calls(arena, flow, function);
  bool found = false;
  EACH_BLOCK (block, function) {
    FlowLoop *loop = flow_loop_of(flow, block);
    for (int depth = 1; loop && depth < least_depth; depth++)
      loop = loop_parent(loop);
    found |= loop && !map_get(&survey.spoilt, loop);
  }
  VEC_EACH (call, &survey.calls) {
    FlowLoop *loop = flow_loop_of(flow, LLVMGetInstructionParent(*call));
    if (found || map_get(&survey.spoilt, loop))
      continue;
    Flow *callees = flow_create(ir_callee(*call));
    EACH_BLOCK (block, ir_callee(*call))
      found |= flow_loop_of(callees, block) != NULL;
    flow_dispose(callees);
  }
  flow_dispose(flow);
  return found;
}

// Whether a VP loop has a loop within it and one around it, which could make a register block.
bool nest_surrounds_vp_loop(Arena *arena, Value function) {
  Flow *flow = flow_create(function);
  Survey survey = survey_calls(arena, flow, function);
  bool found = false;
  EACH_FUNCTION_INSTRUCTION (marker, function) {
    FlowLoop *loop = ir_calls_prefix(marker, VP_LOOP_MARKER)
                         ? flow_loop_of(flow, LLVMGetInstructionParent(marker))
                         : NULL;
    found |= loop && !loop_is_innermost(loop) && loop_parent(loop) &&
             !map_get(&survey.spoilt, loop_parent(loop));
  }
  flow_dispose(flow);
  return found;
}

// Otherwise a variable that some path leaves unset would seem to be carried round its loop.
static void forget_new_variables(Builder *b, Value function) {
  EACH_FUNCTION_INSTRUCTION (start, function) {
    Value local = ir_is_intrinsic(start, "llvm.lifetime.start") ? LLVMGetOperand(start, 0) : NULL;
    if (!local || !ir_is_fixed_local(local) ||
        LLVMABISizeOfType(b->layout, LLVMGetAllocatedType(local)) > MAX_SMALL_BYTES)
      continue;
    build_before(b, LLVMGetNextInstruction(start));
    LLVMSetAlignment(LLVMBuildStore(b->llvm, LLVMGetUndef(LLVMGetAllocatedType(local)), local), 1);
  }
}

// Such an array, as of three coordinates, is scalars once the loops over it are unrolled.
static bool indexes_small_local(const Builder *b, Value function) {
  EACH_INSTRUCTION (local, LLVMGetEntryBasicBlock(function)) {
    if (!ir_is_fixed_local(local) ||
        LLVMABISizeOfType(b->layout, LLVMGetAllocatedType(local)) > MAX_SMALL_BYTES)
      continue;
    EACH_USE (use, local)
      if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)) && !llvm_may_be_captured(local))
        return true;
  }
  return false;
}

void nest_prepare_function(PassContext *context, Value function) {
  static const char clean_up[] = "simplifycfg,sroa<modify-cfg>,early-cse<memssa>,adce,simplifycfg";

  for (int round = 0; round < MAX_ROUNDS && inline_round(context->arena, function);)
    round++;
  Value marker = LLVMGetNamedFunction(context->module, VP_LOOP_MARKER);
  if (marker && ir_first_call(function, marker))
    forget_new_variables(context->builder, function);
  mark_unchanged_statics(function);
  llvm_run_passes(context->host, function, "lower-expect");
  fortran_expect_contiguous(context, function);
  fortran_localize(context, function);
  llvm_run_passes(context->host, function, clean_up);
  if (indexes_small_local(context->builder, function)) {
    llvm_run_passes(context->host, function,
                    "loop-unroll<O3;full-unroll-max=8;no-partial;no-peeling;no-profile-peeling;"
                    "no-runtime;no-upperbound>,instsimplify");
    llvm_run_passes(context->host, function, clean_up);
  }
  fortran_test_counters(context, function);
  nest_expand_fills(context, function);
  if (nest_unroll_swaps(context, function))
    llvm_run_passes(context->host, function, "instsimplify,early-cse,adce,simplifycfg");
  llvm_run_passes(context->host, function, "break-crit-edges");
}
