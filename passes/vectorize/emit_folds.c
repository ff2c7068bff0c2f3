// Folds in vector code. Where order is free, each lane has an accumulator, and they are combined
// after the loop; the µVP sums each strip instead. Where it is not, the variable stays one scalar,
// which few steps change.
#include "passes/vectorize/emitter.h"

#include <sys/param.h>

// The variable of a fold that an inlined callee brought along is private to the iteration.
bool is_own_fold(Value instruction) {
  return is_fold(instruction) &&
         LLVMIsAArgument(ir_strip_constant_offsets(LLVMGetOperand(instruction, 0)));
}

static Type folded_type(Value call) { return LLVMTypeOf(LLVMGetOperand(call, 1)); }

// An argument, or an offset from one, computed anew.
static Value address_here(Builder *b, Value address) {
  if (!LLVMIsAInstruction(address))
    return address;
  Value copy = LLVMInstructionClone(address);
  LLVMSetOperand(copy, 0, address_here(b, LLVMGetOperand(address, 0)));
  LLVMInsertIntoBuilder(b->llvm, copy);
  return copy;
}

static Value variable_of(Builder *b, Value call) {
  return LLVMBuildLoad2(b->llvm, folded_type(call), address_here(b, LLVMGetOperand(call, 0)), "");
}

static void assign(Builder *b, Value call, Value value) {
  LLVMBuildStore(b->llvm, value, address_here(b, LLVMGetOperand(call, 0)));
}

static Value accumulated(Emitter *e, Value call) {
  const Value *locals = map_get(e->accumulators, call);
  return LLVMBuildLoad2(e->b->llvm, LLVMGetAllocatedType(locals[e->part]), locals[e->part], "");
}

void emit_accumulators(Emitter *e) {
  EACH_BODY_INSTRUCTION (call, e->body, 0, e->body->nodes.count) {
    if (!is_own_fold(call) || fold_keeps_order(fold_called(call)))
      continue;
    Value *locals = ARENA_ARRAY(e->arena, Value, e->parts);
    Value identity = fold_identity(fold_called(call), folded_type(call));
    identity = e->plan->strip ? identity : lanes_splat(e, identity);
    EACH_PART (e)
      LLVMBuildStore(e->b->llvm, identity,
                     locals[e->part] = build_local(e->b, LLVMTypeOf(identity)));
    map_put(e->arena, e->accumulators, call, locals);
  }
}

// An element that no lane has updated may not exist, so a spare variable takes its place.
static void add_total(Builder *b, Value call, Value slot, Value total) {
  Fold fold = fold_called(call);
  Type type = folded_type(call);
  if (is_element_fold(call)) {
    Type bits = LLVMIntTypeInContext(b->context, LLVMSizeOfTypeInBits(b->layout, type));
    Value is_idle = build_compare(b, LLVMBuildBitCast(b->llvm, total, bits, ""), LLVMIntEQ,
                                  LLVMConstBitCast(fold_identity(fold, type), bits));
    slot = build_select(b, is_idle, build_local(b, type), slot);
  }
  LLVMBuildStore(b->llvm, fold_build(b, fold, LLVMBuildLoad2(b->llvm, type, slot, ""), total),
                 slot);
}

void emit_totals(Emitter *e) {
  Builder *b = e->b;
  EACH_BODY_INSTRUCTION (call, e->body, 0, e->body->nodes.count) {
    if (!map_get(e->accumulators, call))
      continue;
    Fold fold = fold_called(call);
    Value all = NULL;
    EACH_PART (e)
      all = all ? fold_build(b, fold, all, accumulated(e, call)) : accumulated(e, call);
    add_total(b, call, address_here(b, LLVMGetOperand(call, 0)),
              e->plan->strip ? all : lanes_reduce(e, fold, all));
  }
}

// The last active lane; any if there is none.
static Value last_active_lane(Emitter *e, Value mask) {
  Builder *b = e->b;
  if (!e->plan->is_scalable) {
    Type type = LLVMIntTypeInContext(b->context, MAX(e->plan->lanes, 32));
    Value bits =
        LLVMBuildBitCast(b->llvm, mask, LLVMIntTypeInContext(b->context, e->plan->lanes), "");
    bits = build_or(b, LLVMBuildZExt(b->llvm, bits, type, ""), ir_int(type, 1));
    return build_sub(b, ir_int(type, LLVMGetIntTypeWidth(type) - 1),
                     build_intrinsic(b, "llvm.ctlz", TYPES(type), VALUES(bits, ir_int(b->i1, -1))));
  }
  int part = e->part;
  e->part = 0;
  Value places = lanes_ramp(e, b->i32, 1);
  e->part = part;
  return lanes_reduce(e, FOLD_UMAX,
                      build_select(b, mask, places, LLVMConstNull(LLVMTypeOf(places))));
}

static void emit_last(Emitter *e, Value call, Value values, Value mask) {
  Builder *b = e->b;
  if (e->length && mask == LLVMConstAllOnes(LLVMTypeOf(mask))) {
    Value lane = build_sub(b, lanes_in(e, 1), ir_int(b->i64, 1));
    assign(b, call, LLVMBuildExtractElement(b->llvm, values, lane, ""));
    return;
  }
  Value last = LLVMBuildExtractElement(b->llvm, values, last_active_lane(e, mask), "");
  assign(b, call, build_select(b, lanes_reduce(e, FOLD_OR, mask), last, variable_of(b, call)));
}

// Only NaN and zeros, which may differ in sign, make the order of the lanes matter.
static void emit_new_extremum(Emitter *e, Value call, Value values, Value mask) {
  Builder *b = e->b;
  Fold fold = fold_called(call);
  Value old = variable_of(b, call);
  Value neutral = fold >= FOLD_CHOOSE ? fold_identity(fold, LLVMTypeOf(old)) : old;
  Value best = lanes_reduce(e, fold, build_select(b, mask, values, lanes_splat(e, neutral)));
  Choice choice = choice_begin(
      e, LLVMBuildFCmp(b->llvm, LLVMRealONE, best, LLVMConstNull(LLVMTypeOf(old)), ""));
  assign(b, call, fold_build(b, fold, old, best));
  choice_otherwise(e, &choice, NULL);
  emit_lane_by_lane(e, call);
  choice_end(e, &choice, NULL);
}

// If no lane alone would change the variable's bits, nor do all in turn.
static void emit_extremum(Emitter *e, Value call, Value values, Value mask) {
  Builder *b = e->b;
  unsigned width = LLVMSizeOfTypeInBits(b->layout, folded_type(call));
  Type bits = lanes_type(e, LLVMIntTypeInContext(b->context, width));
  Value old = lanes_splat(e, variable_of(b, call));
  Value updated = fold_build(b, fold_called(call), old, values);
  Value differs = build_compare(b, LLVMBuildBitCast(b->llvm, updated, bits, ""), LLVMIntNE,
                                LLVMBuildBitCast(b->llvm, old, bits, ""));
  Value changes = build_select(b, mask, differs, LLVMConstNull(LLVMTypeOf(mask)));
  Choice choice = choice_begin(e, build_not(b, lanes_reduce(e, FOLD_OR, changes)));
  choice_otherwise(e, &choice, NULL);
  emit_new_extremum(e, call, values, mask);
  choice_end(e, &choice, NULL);
}

bool folds_one_element(const Body *body, Value call) {
  return is_element_fold(call) && body_is_uniform(body, LLVMGetOperand(call, 0));
}

// For an element that differs from one update to the next, as in an inner loop over an array.
static void emit_total(Emitter *e, Value call, Value values, Value mask) {
  Builder *b = e->b;
  Fold fold = fold_called(call);
  values = build_select(b, mask, values, lanes_splat(e, fold_identity(fold, folded_type(call))));
  add_total(b, call, scalar_of(e, LLVMGetOperand(call, 0)), lanes_reduce(e, fold, values));
}

void emit_fold(Emitter *e, Value call) {
  Value values = vector_of(e, LLVMGetOperand(call, 1));
  Value written = vector_of(e, LLVMGetOperand(call, 2));
  Value mask = lanes_blend(e, written, LLVMConstNull(LLVMTypeOf(written)));
  const Value *locals = map_get(e->accumulators, call);
  if (locals && e->length) {
    LLVMBuildStore(
        e->b->llvm,
        fold_build_strip(e->b, fold_called(call), accumulated(e, call), values, mask, e->length),
        *locals);
  } else if (locals) {
    Value old = accumulated(e, call), updated = fold_build(e->b, fold_called(call), old, values);
    LLVMBuildStore(e->b->llvm, build_select(e->b, mask, updated, old), locals[e->part]);
  } else if (!is_own_fold(call)) {
    emit_total(e, call, values, mask);
  } else if (fold_called(call) == FOLD_LAST) {
    emit_last(e, call, values, mask);
  } else {
    emit_extremum(e, call, values, mask);
  }
}
