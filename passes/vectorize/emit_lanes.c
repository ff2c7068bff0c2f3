// Vectors and masks. Only this file knows that a vector has a fixed number of lanes.
#include "passes/vectorize/emitter.h"

Type lanes_type(const Emitter *e, Type element) {
  if (!ir_is_kind(element, LLVMStructTypeKind))
    return LLVMVectorType(element, e->plan->lanes);
  unsigned count = LLVMCountStructElementTypes(element);
  Type *fields = ARENA_ARRAY(e->arena, Type, count);
  for (unsigned i = 0; i < count; i++)
    fields[i] = lanes_type(e, LLVMStructGetTypeAtIndex(element, i));
  return LLVMStructTypeInContext(e->b->context, fields, count, false);
}

Value lanes_splat(Emitter *e, Value scalar) {
  Builder *b = e->b;
  Value nothing = LLVMGetPoison(lanes_type(e, LLVMTypeOf(scalar)));
  Value first = LLVMBuildInsertElement(b->llvm, nothing, scalar, ir_int(b->i64, 0), "");
  return LLVMBuildShuffleVector(b->llvm, first, nothing, LLVMConstNull(lanes_type(e, b->i32)), "");
}

Value lanes_ramp(Emitter *e, Type element, int64_t stride) {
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
  return lanes_reduce(e, "llvm.vector.reduce.or", all);
}

Value lanes_reduce(Emitter *e, const char *name, Value vector) {
  return build_intrinsic(e->b, name, TYPES(LLVMTypeOf(vector)), VALUES(vector));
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
