// Vectors and masks. Each word here works for fixed and for scalable vectors, but for shuffles.
#include "passes/vectorize/emitter.h"

#include <sys/param.h>

Type lanes_type(const Emitter *e, Type element) {
  if (!ir_is_kind(element, LLVMStructTypeKind))
    return (e->plan->is_scalable ? LLVMScalableVectorType : LLVMVectorType)(element,
                                                                            e->plan->lanes);
  unsigned count = LLVMCountStructElementTypes(element);
  Type *fields = ARENA_ARRAY(e->arena, Type, count);
  for (unsigned i = 0; i < count; i++)
    fields[i] = lanes_type(e, LLVMStructGetTypeAtIndex(element, i));
  return LLVMStructTypeInContext(e->b->context, fields, count, false);
}

Value lanes_in(Emitter *e, int vectors) {
  Builder *b = e->b;
  Value least = ir_int(b->i64, (int64_t)vectors * e->plan->lanes);
  if (!e->plan->is_scalable || !vectors)
    return least;
  if (e->length)
    return LLVMBuildZExt(b->llvm, e->length, b->i64, "");
  return build_mul(b, build_intrinsic(b, "llvm.vscale", TYPES(b->i64), NULL, 0), least);
}

Value lanes_splat(Emitter *e, Value scalar) {
  Builder *b = e->b;
  Value nothing = LLVMGetPoison(lanes_type(e, LLVMTypeOf(scalar)));
  Value first = LLVMBuildInsertElement(b->llvm, nothing, scalar, ir_int(b->i64, 0), "");
  return LLVMBuildShuffleVector(b->llvm, first, nothing, LLVMConstNull(lanes_type(e, b->i32)), "");
}

static Value scalable_ramp(Emitter *e, Type element, int64_t stride) {
  Builder *b = e->b;
  Type counter = LLVMGetIntTypeWidth(element) < 8 ? b->i8 : element; // as llvm.stepvector demands
  Value steps = build_intrinsic(b, "llvm.stepvector", TYPES(lanes_type(e, counter)), NULL, 0);
  Value first = LLVMBuildTrunc(b->llvm, lanes_in(e, e->part), counter, "");
  Value places = LLVMBuildTrunc(b->llvm, build_add(b, steps, lanes_splat(e, first)),
                                lanes_type(e, element), "");
  return build_mul(b, places, lanes_splat(e, ir_wrapped_int(element, stride)));
}

Value lanes_ramp(Emitter *e, Type element, int64_t stride) {
  if (e->plan->is_scalable)
    return scalable_ramp(e, element, stride);
  Value steps[MAX_WIDTH];
  for (int lane = 0; lane < e->plan->lanes; lane++)
    steps[lane] = ir_wrapped_int(element, stride * (e->part * e->plan->lanes + lane));
  return LLVMConstVector(steps, e->plan->lanes);
}

Value lanes_shuffle(Emitter *e, Value first, Value second, const int *choices, int count) {
  Value *indices = ARENA_ARRAY(e->arena, Value, count);
  for (int i = 0; i < count; i++)
    indices[i] = choices[i] < 0 ? LLVMGetPoison(e->b->i32) : ir_int(e->b->i32, choices[i]);
  return LLVMBuildShuffleVector(e->b->llvm, first, second, LLVMConstVector(indices, count), "");
}

Value lanes_cycle(Emitter *e, Value vector, int first, int count) {
  int choices[MAX_WIDTH], length = (int)LLVMGetVectorSize(LLVMTypeOf(vector));
  for (int i = 0; i < count; i++)
    choices[i] = (first + i) % length;
  return lanes_shuffle(e, vector, vector, choices, count);
}

Value lanes_slice(Emitter *e, Value first, Value second, int start, int count) {
  int choices[MAX_WIDTH];
  for (int i = 0; i < count; i++)
    choices[i] = start + i;
  return lanes_shuffle(e, first, second, choices, count);
}

// Compared at the width of the data so that the mask needs no conversion.
Value leading_lanes(Emitter *e, Value left) {
  Builder *b = e->b;
  if (e->plan->is_scalable)
    return build_intrinsic(b, "llvm.get.active.lane.mask", TYPES(lanes_type(e, b->i1), b->i64),
                           VALUES(lanes_in(e, e->part), left));
  int width = e->parts * e->plan->lanes;
  int bits = MAX(width > INT8_MAX ? 16 : 8, MIN(64, e->plan->unit.bits / e->plan->lanes));
  Type type = LLVMIntTypeInContext(b->context, bits);
  Value count = build_intrinsic(b, "llvm.smin", TYPES(b->i64), VALUES(left, ir_int(b->i64, width)));
  return build_compare(b, lanes_ramp(e, type, 1), LLVMIntSLT,
                       lanes_splat(e, LLVMBuildTrunc(b->llvm, count, type, "")));
}

Value lanes_mask(const Emitter *e) { return e->mask.parts[e->part]; }

bool lanes_all_active(const Emitter *e) {
  return lanes_mask(e) == LLVMConstAllOnes(LLVMTypeOf(lanes_mask(e)));
}

Value lanes_blend(Emitter *e, Value value, Value otherwise) {
  return lanes_all_active(e) ? value : build_select(e->b, lanes_mask(e), value, otherwise);
}

Value mask_any(Emitter *e, const Mask *mask) {
  Value all = mask->parts[0];
  for (int part = 1; part < e->parts; part++)
    all = build_or(e->b, all, mask->parts[part]);
  return lanes_reduce(e, FOLD_OR, all);
}

Value lanes_reduce(Emitter *e, Fold fold, Value vector) {
  if (!e->length)
    return fold_build_across(e->b, fold, vector);
  return fold_build_strip(e->b, fold, NULL, vector, LLVMConstAllOnes(lanes_type(e, e->b->i1)),
                          e->length);
}

// A set is the bits of an integer, or the mask itself where no integer has its size.
Value lane_set_of_mask(Emitter *e) {
  Type bits = LLVMIntTypeInContext(e->b->context, e->plan->lanes);
  return e->plan->is_scalable ? lanes_mask(e)
                              : LLVMBuildBitCast(e->b->llvm, lanes_mask(e), bits, "");
}

Value lane_set_has_any(Emitter *e, Value set) {
  return e->plan->is_scalable ? lanes_reduce(e, FOLD_OR, set)
                              : LLVMBuildIsNotNull(e->b->llvm, set, "");
}

Value lane_set_take(Emitter *e, Value *set) {
  Builder *b = e->b;
  Type type = LLVMTypeOf(*set);
  Value lane, is_not_empty = ir_int(b->i1, -1);
  if (e->plan->is_scalable) {
    lane = build_intrinsic(b, "llvm.experimental.cttz.elts", TYPES(b->i64, type),
                           VALUES(*set, is_not_empty));
    *set = LLVMBuildInsertElement(b->llvm, *set, ir_int(b->i1, 0), lane, "");
  } else {
    lane = build_intrinsic(b, "llvm.cttz", TYPES(type), VALUES(*set, is_not_empty));
    *set = build_and(b, *set, build_add(b, *set, ir_int(type, -1)));
  }
  return lane;
}

Choice choice_begin(Emitter *e, Value likely) {
  Builder *b = e->b;
  Choice choice = {.done = build_block(b, "")};
  choice.other = build_block(b, "rare");
  Block usual = build_block(b, "usual");
  likely = build_intrinsic(b, "llvm.expect", TYPES(b->i1), VALUES(likely, ir_int(b->i1, -1)));
  LLVMBuildCondBr(b->llvm, likely, usual, choice.other);
  build_at_end(b, usual);
  return choice;
}

void choice_otherwise(Emitter *e, Choice *choice, Value usual) {
  choice->usual = usual;
  choice->usual_end = build_current_block(e->b);
  LLVMBuildBr(e->b->llvm, choice->done);
  build_at_end(e->b, choice->other);
}

Value choice_end(Emitter *e, const Choice *choice, Value rare) {
  Block rare_end = build_current_block(e->b);
  LLVMBuildBr(e->b->llvm, choice->done);
  build_at_end(e->b, choice->done);
  if (!rare || ir_is_kind(LLVMTypeOf(rare), LLVMVoidTypeKind))
    return rare;
  Value result = LLVMBuildPhi(e->b->llvm, LLVMTypeOf(rare), "");
  ir_add_incoming(result, choice->usual, choice->usual_end);
  ir_add_incoming(result, rare, rare_end);
  return result;
}
