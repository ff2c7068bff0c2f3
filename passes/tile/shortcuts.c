// Spares LLVM work on staged functions that could not make them faster. It would take longer than
// compiling the rest of the file.
#include "passes/ir/evolution.h"
#include "passes/tile/tile.h"
#include "support/map.h"

#define RESTING_ATTRIBUTE "pagelane-resting"

enum { MAX_BASES = 12 }; // that stay in registers beside a loop's counters

// The model counts operations, and its figures assume all of LLVM's passes. On a port they also
// make the code smaller.
static bool may_take_shortcuts(const PassContext *context, Value function) {
  return !context->machine->modelled && !context->machine->ported &&
         ir_text_attribute(context->arena, function, STAGED_ATTRIBUTE) &&
         !ir_has_attribute(function, "optnone");
}

void settle_glue(PassContext *context, Value function) {
  if (!may_take_shortcuts(context, function))
    return;
  llvm_run_passes(context->host, function, "early-cse");
  ir_add_attribute(function, "optnone", 0);
}

typedef VEC(FlowLoop *) FlowLoops;

static FlowLoops loops_of(Arena *arena, Flow *flow, Value function) {
  FlowLoops loops = {0};
  EACH_BLOCK (block, function) {
    FlowLoop *loop = flow_loop_of(flow, block);
    if (loop && loop_header(loop) == block)
      VEC_PUSH(arena, &loops, loop);
  }
  return loops;
}

static bool has_only_sealed_loops(Arena *arena, Value function) {
  Flow *flow = flow_create(function);
  FlowLoops loops = loops_of(arena, flow, function);
  bool are_sealed = true;
  VEC_EACH (loop, &loops)
    are_sealed &= loop_has_property(*loop, "llvm.loop.unroll.disable");
  flow_dispose(flow);
  return are_sealed;
}

// Passes skip a function that is `optnone`, which it stays until tile_finish.
bool tile_rest(PassContext *context) {
  bool changed = settle_tables(context);
  EACH_FUNCTION (function, context->module)
    if (changed && !LLVMIsDeclaration(function) &&
        !ir_text_attribute(context->arena, function, STAGED_ATTRIBUTE))
      make_way_for_unrolling(context, function);
  EACH_FUNCTION (function, context->module) {
    if (!may_take_shortcuts(context, function) || !has_only_sealed_loops(context->arena, function))
      continue;
    llvm_run_passes(context->host, function, "early-cse,loop-mssa(licm),simplifycfg");
    ir_add_attribute(function, "optnone", 0);
    ir_set_text_attribute(function, RESTING_ATTRIBUTE, "");
    changed = true;
  }
  return changed;
}

static bool adds_constant(Value value) {
  return LLVMIsAInstruction(value) &&
         (ir_opcode(value) == LLVMGetElementPtr || ir_opcode(value) == LLVMAdd) &&
         LLVMGetNumOperands(value) == 2 && LLVMIsAInstruction(LLVMGetOperand(value, 0)) &&
         LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

typedef struct Operand {
  Value user;
  int index;
} Operand;

typedef struct Invariants {
  VEC(Operand) operands;
  Values bases; // what is left of them without constant offsets
  Map veiled;
} Invariants;

static void note_invariant(Arena *arena, Invariants *invariants, Operand operand) {
  Value base = LLVMGetOperand(operand.user, operand.index);
  while (adds_constant(base))
    base = LLVMGetOperand(base, 0);
  VEC_PUSH(arena, &invariants->operands, operand);
  if (!map_get(&invariants->veiled, base))
    VEC_PUSH(arena, &invariants->bases, base);
  map_put(arena, &invariants->veiled, base, base);
}

static Invariants invariants_of(PassContext *context, FlowLoop *loop) {
  Invariants invariants = {0};
  EACH_LOOP_BLOCK (block, loop)
    EACH_INSTRUCTION (user, block)
      for (int k = 0; k < LLVMGetNumOperands(user); k++) {
        Value operand = LLVMGetOperand(user, k);
        Type type = LLVMTypeOf(operand);
        if (LLVMIsAInstruction(operand) && !loop_defines(loop, operand) &&
            (type == context->builder->pointer || type == context->builder->i64))
          note_invariant(context->arena, &invariants, (Operand){user, k});
      }
  return invariants;
}

static Value on_veiled_base(Builder *b, const Invariants *invariants, Value value) {
  if (!adds_constant(value))
    return map_get(&invariants->veiled, value);
  Value copy = LLVMInstructionClone(value);
  LLVMSetOperand(copy, 0, on_veiled_base(b, invariants, LLVMGetOperand(value, 0)));
  LLVMInsertIntoBuilder(b->llvm, copy);
  return copy;
}

// Strength reduction tries every way of regrouping the terms of an address, those of all outer
// loops included. Behind a `freeze` they are one term. The search pays if registers run short.
static void veil_invariants(PassContext *context, FlowLoop *loop) {
  Builder *b = context->builder;
  Invariants invariants = invariants_of(context, loop);
  if (invariants.bases.count > MAX_BASES)
    return;
  build_before(b, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
  VEC_EACH (base, &invariants.bases)
    map_put(context->arena, &invariants.veiled, *base, LLVMBuildFreeze(b->llvm, *base, ""));
  VEC_EACH (operand, &invariants.operands)
    LLVMSetOperand(operand->user, operand->index,
                   on_veiled_base(b, &invariants, LLVMGetOperand(operand->user, operand->index)));
}

static void veil_innermost_loops(PassContext *context, Value function) {
  llvm_run_passes(context->host, function, "loop-simplify");
  Flow *flow = flow_create(function);
  FlowLoops loops = loops_of(context->arena, flow, function);
  VEC_EACH (loop, &loops)
    if (loop_is_innermost(*loop) && loop_preheader(*loop))
      veil_invariants(context, *loop);
  flow_dispose(flow);
}

bool tile_finish(PassContext *context) {
  bool changed = false;
  EACH_FUNCTION (function, context->module) {
    if (ir_text_attribute(context->arena, function, RESTING_ATTRIBUTE))
      ir_remove_attribute(function, "optnone");
    if (!may_take_shortcuts(context, function))
      continue;
    veil_innermost_loops(context, function);
    changed = true;
  }
  return changed;
}
