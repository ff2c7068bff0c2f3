// A guard is a test of the iteration's number, or of invariants, without which an iteration does
// nothing. Guards leave the body, and choose the ranges that run:
//
//   for (i = lo; i < hi; i++)           for (; lo < hi; lo += count)
//     if (row > k && i - start > k)       if (segment_passes(lo, hi, &count))
//       work(i);                            for (i = lo; i < lo + count; i++) work(i);
//
// A segment ends where a guard may change, which includes where its operand wraps around.
#include "passes/ir/utilities.h"
#include "passes/vectorize/body.h"

#include <llvm-c/DebugInfo.h>

enum { MAX_DEPTH = 8, LEAST_BITS = 32 }; // a narrower counter wraps too often

typedef struct Guard {
  Value condition;
  bool needed; // its value in the iterations that do something
} Guard;
typedef VEC(Guard) Guards;

static bool has_effects(const Body *body, Block block) {
  EACH_INSTRUCTION (instruction, block)
    if (instruction != body->index && !is_hint(instruction) && llvm_has_side_effects(instruction))
      return true;
  return false;
}

static bool only_returns(const Body *body, Block block) {
  return ir_opcode(LLVMGetBasicBlockTerminator(block)) == LLVMRet && !has_effects(body, block);
}

// Whether `value` can be computed ahead of an iteration. The first block's loads precede all
// stores.
static bool is_foreseeable(const Body *body, Value value, int depth) {
  if (!LLVMIsAInstruction(value) || value == body->index)
    return true;
  bool safe = LLVMIsALoadInst(value)
                  ? LLVMGetInstructionParent(value) == body->nodes.items[0]->block
                  : llvm_is_speculatable(value);
  bool only_adds_if_reached = !body_is_uniform(body, value) && ir_opcode(value) == LLVMOr;
  if (!safe || !body_is_surely_linear(body, value) || only_adds_if_reached || !depth)
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_foreseeable(body, LLVMGetOperand(value, i), depth - 1))
      return false;
  return true;
}

// The operand of a comparison that counts up while the other stays; -1 if there is none.
static int counting_side(const Body *body, Value condition) {
  for (int side = 0; LLVMIsAICmpInst(condition) && side < 2; side++) {
    Value counter = LLVMGetOperand(condition, side), bound = LLVMGetOperand(condition, !side);
    if (body_shape(body, counter).stride == 1 && body_is_uniform(body, bound) &&
        ir_is_kind(LLVMTypeOf(counter), LLVMIntegerTypeKind) &&
        LLVMGetIntTypeWidth(LLVMTypeOf(counter)) >= LEAST_BITS &&
        is_foreseeable(body, counter, MAX_DEPTH) && is_foreseeable(body, bound, MAX_DEPTH))
      return side;
  }
  return -1;
}

// The second of two conditions that must both be `needed` for `condition` to be; else NULL.
static Value second_term(Value condition, bool needed) {
  if (ir_opcode(condition) == (needed ? LLVMAnd : LLVMOr))
    return LLVMGetOperand(condition, 1);
  bool short_circuits =
      ir_opcode(condition) == LLVMSelect &&
      LLVMGetOperand(condition, 1 + needed) == ir_wrapped_int(LLVMTypeOf(condition), !needed);
  return short_circuits ? LLVMGetOperand(condition, 2 - needed) : NULL;
}

static void collect_terms(const Body *body, Value condition, bool needed, int depth,
                          Guards *guards) {
  if (LLVMIsConstant(condition) || !depth)
    return;
  if (counting_side(body, condition) >= 0 ||
      (body_is_uniform(body, condition) && is_foreseeable(body, condition, MAX_DEPTH))) {
    VEC_PUSH(body->arena, guards, ((Guard){condition, needed}));
  } else if (second_term(condition, needed)) {
    collect_terms(body, LLVMGetOperand(condition, 0), needed, depth - 1, guards);
    collect_terms(body, second_term(condition, needed), needed, depth - 1, guards);
  }
}

static Guards find_guards(const Body *body) {
  Guards guards = {0};
  Block block = body->nodes.items[0]->block;
  for (int depth = 0; depth < MAX_DEPTH; depth++) {
    if (ir_successor_count(block) != 2 || has_effects(body, block))
      break;
    bool needed = only_returns(body, ir_successor(block, 1));
    if (!needed && !only_returns(body, ir_successor(block, 0)))
      break;
    collect_terms(body, LLVMGetCondition(LLVMGetBasicBlockTerminator(block)), needed, MAX_DEPTH,
                  &guards);
    block = ir_successor(block, !needed);
  }
  return guards;
}

// What `value` is in a segment's first iteration, which need not reach it.
static Value foresee(const Body *body, Builder *b, Map *copies, Value value) {
  if (!LLVMIsAInstruction(value) || map_get(copies, value))
    return LLVMIsAInstruction(value) || LLVMIsAArgument(value) ? map_get(copies, value) : value;
  Value copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, foresee(body, b, copies, LLVMGetOperand(value, i)));
  llvm_drop_assumptions(copy);
  LLVMInstructionSetDebugLoc(copy, NULL);
  LLVMInsertIntoBuilder(b->llvm, copy);
  map_put(body->arena, copies, value, copy = LLVMBuildFreeze(b->llvm, copy, ""));
  return copy;
}

// Lowers `more`, the iterations that follow the first, so that `counter` stops short of `limit`.
static Value stop_before(Builder *b, Value more, Value counter, Value limit) {
  Value room = build_add(b, limit, build_not(b, counter));
  return build_intrinsic(b, "llvm.umin", TYPES(b->i64),
                         VALUES(more, LLVMBuildZExt(b->llvm, room, b->i64, "")));
}

static Value stop_at_change(Builder *b, Value more, LLVMIntPredicate is, Value counter, Value bound,
                            bool counts_on_left) {
  Type type = LLVMTypeOf(bound);
  Value past = build_add(b, bound, ir_int(type, 1));
  if (is == LLVMIntEQ || is == LLVMIntNE)
    return stop_before(b, stop_before(b, more, counter, bound), counter, past);
  bool left_side_ends_at_bound =
      is == LLVMIntSLT || is == LLVMIntULT || is == LLVMIntSGE || is == LLVMIntUGE;
  more = stop_before(b, more, counter, left_side_ends_at_bound == counts_on_left ? bound : past);
  uint64_t lowest = is >= LLVMIntSGT ? 1ULL << (LLVMGetIntTypeWidth(type) - 1) : 0;
  return stop_before(b, more, counter, ir_wrapped_int(type, (int64_t)lowest));
}

// Takes the body's parameters, then `lo` and `hi`.
static Value start_segment_function(const Body *body, Builder *b, Map *copies) {
  unsigned count = LLVMCountParams(body->function);
  Type *types = ARENA_ARRAY(body->arena, Type, count + 2);
  LLVMGetParamTypes(LLVMGlobalGetValueType(body->function), types);
  types[count] = types[count + 1] = b->i64;
  Type result = LLVMStructTypeInContext(b->context, TYPES(b->i64, b->i1), false);
  Value function =
      LLVMAddFunction(b->module, "segment", LLVMFunctionType(result, types, count + 2, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  build_at_end(b, LLVMAppendBasicBlockInContext(b->context, function, ""));
  LLVMSetCurrentDebugLocation2(b->llvm, NULL);
  for (unsigned i = 0; i < count; i++)
    map_put(body->arena, copies, LLVMGetParam(body->function, i),
            LLVMBuildFreeze(b->llvm, LLVMGetParam(function, i), ""));
  map_put(body->arena, copies, body->index, LLVMGetParam(function, count));
  return function;
}

static Value build_segment_function(const Body *body, Builder *b, const Guards *guards) {
  Map copies = {0};
  Value function = start_segment_function(body, b, &copies), runs = ir_int(b->i1, -1);
  Value more =
      build_add(b, LLVMGetLastParam(function), build_not(b, map_get(&copies, body->index)));
  VEC_EACH (guard, guards) {
    Value condition = guard->condition, holds = foresee(body, b, &copies, condition);
    runs = build_and(b, runs, guard->needed ? holds : build_not(b, holds));
    int side = counting_side(body, condition);
    if (side >= 0)
      more = stop_at_change(b, more, LLVMGetICmpPredicate(condition),
                            foresee(body, b, &copies, LLVMGetOperand(condition, side)),
                            foresee(body, b, &copies, LLVMGetOperand(condition, !side)), !side);
  }
  LLVMBuildAggregateRet(b->llvm, VALUES(build_add(b, more, ir_int(b->i64, 1)), runs));
  return function;
}

Value body_extract_guards(const Body *body, Builder *b) {
  Guards guards = find_guards(body);
  if (!guards.count)
    return NULL;
  Value function = build_segment_function(body, b, &guards);
  VEC_EACH (guard, &guards)
    LLVMReplaceAllUsesWith(guard->condition, ir_wrapped_int(b->i1, guard->needed));
  return function;
}
