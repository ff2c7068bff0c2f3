// Flang builds a simd loop with LLVM's OpenMP builder, whose blocks and locals have fixed names:
//
//   omp.private.init:    (an array's copy is allocated)
//   omp.reduction.init:  sum = 0
//   header:              iv = phi(0, iv + 1)
//   cond:                if (!(iv < trips)) goto exit
#include "passes/fortran/lanes.h"

#include "passes/fortran/descriptor.h"
#include "passes/fortran/temporaries.h"
#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"

#include <fnmatch.h>

enum { LARGEST_PRIVATE_ARRAY = 4096 };

typedef struct Opener {
  Arena *arena;
  Builder *b;
  bool has_teams; // so that a clause's copy may be a thread's
  FlowLoop *loop;
  Values privates;
} Opener;

static bool is_named(Value value, const char *pattern) {
  return !fnmatch(pattern, ir_name(value), 0);
}

static bool block_is_named(Block block, const char *pattern) {
  return is_named(LLVMBasicBlockAsValue(block), pattern);
}

static Value descriptor_filled_by(Value allocation) {
  Value whole = ir_only_user(allocation),
        store = LLVMIsAInsertValueInst(whole) ? ir_only_user(whole) : NULL;
  if (!LLVMIsAStoreInst(store))
    return NULL;
  EACH_USE (use, accessed_pointer(store))
    if (ir_is_intrinsic(LLVMGetUser(use), "llvm.memcpy"))
      return LLVMGetOperand(LLVMGetUser(use), 0);
  return NULL;
}

// A private array lies on the heap, where all lanes would share it.
static void give_lanes_copies(Opener *o, Value allocation) {
  Value descriptor = descriptor_filled_by(allocation);
  int64_t bytes;
  Values bases = {0};
  if (!descriptor || !is_named(descriptor, "omp.private.alloc*") ||
      !ir_constant(LLVMGetOperand(allocation, 0), &bytes) || bytes > LARGEST_PRIVATE_ARRAY)
    return;
  EACH_USE (use, descriptor) {
    Value field = LLVMGetUser(use),
          load = LLVMIsAGetElementPtrInst(field) ? ir_only_user(field) : NULL;
    if (!loop_defines(o->loop, field) ||
        (LLVMIsAGetElementPtrInst(field) && !LLVMGetFirstUse(field)))
      continue;
    if (!LLVMIsALoadInst(load))
      return;
    if (ir_is_kind(LLVMTypeOf(load), LLVMPointerTypeKind))
      VEC_PUSH(o->arena, &bases, load);
  }
  build_before(o->b, allocation);
  Value local = build_local(o->b, LLVMArrayType2(o->b->i8, bytes));
  LLVMSetAlignment(local, _Alignof(max_align_t));
  VEC_EACH (base, &bases)
    ir_replace(*base, local);
  VEC_PUSH(o->arena, &o->privates, local);
}

static void read_clauses(Opener *o) {
  for (Block block = loop_preheader(o->loop); block && block_is_named(block, "omp*");) {
    bool is_first = block_is_named(block, "omp.private.init*");
    EACH_INSTRUCTION (at, block)
      if (is_first && ir_calls_prefix(at, "malloc"))
        give_lanes_copies(o, at);
      else if (block_is_named(block, "omp.reduction.init*") && LLVMIsAStoreInst(at) &&
               ir_is_fixed_local(accessed_pointer(at)))
        VEC_PUSH(o->arena, &o->privates, accessed_pointer(at));
    Blocks before = ir_predecessors(o->arena, block);
    block = is_first || before.count != 1 ? NULL : *before.items;
  }
}

// Nothing tells a clause's scalar from that of a construct around the loop, but where the loop runs
// only once, no scalar that it alone uses can be handed from one iteration to another.
static bool is_private_scalar(const Opener *o, Value local) {
  return !ir_is_kind(LLVMGetAllocatedType(local), LLVMArrayTypeKind) &&
         !ir_is_kind(LLVMGetAllocatedType(local), LLVMStructTypeKind) &&
         (!loop_parent(o->loop) || (!o->has_teams && is_named(local, "omp.private.alloc*")));
}

static void add_private_locals(Opener *o, Value function) {
  EACH_INSTRUCTION (local, LLVMGetEntryBasicBlock(function))
    if (ir_is_fixed_local(local) && is_used_only_in(o->loop, local) &&
        (is_marked_private(local) || is_private_scalar(o, local)))
      VEC_PUSH(o->arena, &o->privates, local);
}

// passes/simd/rows.c knows a collapsed nest by its quotients.
static void spell_out_remainders(Builder *b, Value counter) {
  EACH_USE (use, counter) {
    Value rest = LLVMGetUser(use), quotient = LLVMGetNextInstruction(rest);
    if (ir_opcode(rest) != LLVMURem || ir_opcode(quotient) != LLVMUDiv ||
        LLVMGetOperand(quotient, 0) != counter ||
        LLVMGetOperand(quotient, 1) != LLVMGetOperand(rest, 1))
      continue;
    build_before(b, LLVMGetNextInstruction(quotient));
    ir_replace(rest, build_sub(b, counter, build_mul(b, quotient, LLVMGetOperand(rest, 1))));
    return;
  }
}

// The counter has left the header, which then only leads to the test.
static void merge_header(Block header) {
  Value jump = LLVMGetBasicBlockTerminator(header);
  Block test = ir_successor(header, 0);
  EACH_INSTRUCTION (at, test)
    llvm_move_before(at, jump);
  LLVMInstructionEraseFromParent(jump);
  LLVMDeleteBasicBlock(test);
}

static Value counter_of(FlowLoop *loop) {
  Block header = loop_header(loop);
  Value phi = LLVMIsAPHINode(LLVMGetFirstInstruction(header));
  return phi && is_named(phi, "omp_*.iv*") && ir_successor_count(header) == 1 &&
                 LLVMIsATerminatorInst(LLVMGetNextInstruction(phi)) && loop_preheader(loop) &&
                 loop_has_property(loop, "llvm.loop.vectorize.enable")
             ? phi
             : NULL;
}

// Flang leaves the variables of `linear` where the loop stands.
static bool gather_linear_variables(Value function) {
  bool has_teams = false;
  EACH_FUNCTION_INSTRUCTION (at, function) {
    has_teams |= ir_calls_prefix(at, "__kmpc_") || is_named(function, "*..omp_par*");
    if (LLVMIsAAllocaInst(at) && is_named(at, ".linear_*") && at != ir_first_in_function(function))
      llvm_move_before(at, ir_first_in_function(function));
  }
  return has_teams;
}

void fortran_open_simd_loops(PassContext *context, Value function) {
  Opener o = {context->arena, context->builder, .has_teams = gather_linear_variables(function)};
  Flow *flow = flow_create(function);
  Blocks headers = {0};
  EACH_BLOCK (block, function) {
    o.loop = flow_loop_of(flow, block);
    Value counter = o.loop && loop_header(o.loop) == block ? counter_of(o.loop) : NULL;
    if (!counter)
      continue;
    o.privates = (Values){0};
    add_private_locals(&o, function);
    read_clauses(&o);
    loop_set_property(o.loop, FORTRAN_SIMD_PROPERTY, 1);
    spell_out_remainders(o.b, counter);
    count_in_local(o.b, counter, &o.privates);
    VEC_PUSH(o.arena, &headers, block);
  }
  flow_dispose(flow);
  VEC_EACH (header, &headers)
    merge_header(*header);
}
