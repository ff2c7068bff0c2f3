// Calls the vector variants of a `declare simd` function. Plain clang defines none, so they are
// weak references, and the linker decides:
//
//   if (&unmasked && all lanes) unmasked(x); else if (&masked && any lane) masked(x, mask);
//   else one call of the function itself for each lane
#include "passes/vectorize/emitter.h"
#include "passes/vectorize/vector_abi.h"

#include <sys/param.h>

static bool fits_argument(const Body *body, const VariantParameter *parameter, Value call, int i) {
  int64_t step = parameter->step;
  if (parameter->stepped_by >= 0 &&
      !ir_constant(LLVMGetOperand(call, parameter->stepped_by), &step))
    return false;
  Shape shape = body_shape(body, LLVMGetOperand(call, i));
  return parameter->is_vector || (shape.kind == SHAPE_LINEAR && shape.stride == step);
}

static bool fits_call(const Body *body, const Plan *plan, const VectorVariant *variant,
                      Value call) {
  Value known = LLVMGetNamedFunction(LLVMGetGlobalParent(body->function), variant->name);
  if (variant->isa->floating_bits > plan->unit.bits ||
      !llvm_target_has(body->function, variant->isa->feature) ||
      (variant->lanes > plan->lanes && !variant->mask.count) ||
      (known && LLVMGlobalGetValueType(known) != variant->type))
    return false;
  for (int i = 0; i < variant->parameters.count; i++)
    if (!fits_argument(body, &variant->parameters.items[i], call, i))
      return false;
  return true;
}

// The fewest calls count most, then the fewest idle lanes, the newest CPU and the fewest arguments.
static int merit(const Plan *plan, const VectorVariant *variant) {
  enum { WEIGHT = 2 * MAX_WIDTH };
  int filling = MIN(variant->lanes, plan->lanes) * WEIGHT - variant->lanes;
  return (filling * WEIGHT + variant->isa->letter * 4) - (int)LLVMCountParamTypes(variant->type);
}

static const VectorVariant *best_variant(const Body *body, const Plan *plan, Value call,
                                         bool masked) {
  Value callee = ir_callee(call);
  if (!callee || !LLVMIsDeclaration(callee) || !body_is_simd(body) ||
      LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
    return NULL;
  VectorVariants variants = vector_variants_of(body->arena, callee);
  const VectorVariant *best = NULL;
  VEC_EACH (variant, &variants)
    if ((variant->mask.count > 0) == masked && fits_call(body, plan, variant, call) &&
        (!best || merit(plan, variant) > merit(plan, best)))
      best = variant;
  return best;
}

bool has_vector_variant(const Body *body, const Plan *plan, Value call) {
  return best_variant(body, plan, call, false) || best_variant(body, plan, call, true);
}

// `count` lanes from `first` on, with zeros for those beyond the end.
static Value padded_slice(Emitter *e, Value vector, int first, int count) {
  int choices[MAX_WIDTH];
  for (int i = 0; i < count; i++)
    choices[i] = MIN(first + i, e->plan->lanes);
  return lanes_shuffle(e, vector, LLVMConstNull(LLVMTypeOf(vector)), choices, count);
}

static Value mask_piece(Emitter *e, const VectorVariant *variant, int first) {
  Builder *b = e->b;
  int lanes = variant->mask.lanes;
  Value mask = padded_slice(e, lanes_mask(e), first, lanes);
  if (variant->isa->masks_are_bits)
    return LLVMBuildZExt(
        b->llvm, LLVMBuildBitCast(b->llvm, mask, LLVMIntTypeInContext(b->context, lanes), ""),
        variant->mask.type, "");
  return LLVMBuildBitCast(
      b->llvm, LLVMBuildSExt(b->llvm, mask, LLVMVectorType(variant->mask_lane, lanes), ""),
      variant->mask.type, "");
}

static Value argument_piece(Emitter *e, const VariantParameter *parameter, Value operand,
                            int first) {
  if (body_is_uniform(e->body, operand) && !parameter->is_vector)
    return scalar_of(e, operand);
  if (!parameter->is_vector)
    return lane_of(e, operand, ir_int(e->b->i64, e->part * e->plan->lanes + first));
  Value piece = padded_slice(e, vector_of(e, operand), first, parameter->pieces.lanes);
  return LLVMBuildBitCast(e->b->llvm, piece, parameter->pieces.type, "");
}

// Calls the variant for `count` lanes from `first` on, as often as that takes.
static Value call_for_lanes(Emitter *e, Value call, const VectorVariant *variant, int first,
                            int count) {
  Builder *b = e->b;
  if (count > variant->lanes) {
    Value low = call_for_lanes(e, call, variant, first, count / 2);
    Value high = call_for_lanes(e, call, variant, first + count / 2, count / 2);
    return low ? lanes_slice(e, low, high, 0, count) : NULL;
  }
  Type type = variant->result.count ? LLVMVectorType(LLVMTypeOf(call), variant->lanes) : NULL;
  Values arguments = {0};
  if (variant->result.count > 1)
    VEC_PUSH(e->arena, &arguments, build_local(b, type));
  for (int i = 0; i < variant->parameters.count; i++) {
    const VariantParameter *parameter = &variant->parameters.items[i];
    for (int lane = 0; lane < variant->lanes; lane += parameter->pieces.lanes)
      VEC_PUSH(e->arena, &arguments,
               argument_piece(e, parameter, LLVMGetOperand(call, i), first + lane));
  }
  for (int piece = 0; piece < variant->mask.count; piece++)
    VEC_PUSH(e->arena, &arguments, mask_piece(e, variant, first + piece * variant->mask.lanes));
  Value result =
      LLVMBuildCall2(b->llvm, variant->type, LLVMGetNamedFunction(b->module, variant->name),
                     arguments.items, arguments.count, "");
  if (!type)
    return NULL;
  result = variant->result.count > 1 ? LLVMBuildLoad2(b->llvm, type, arguments.items[0], "")
                                     : LLVMBuildBitCast(b->llvm, result, type, "");
  return lanes_slice(e, result, result, 0, count);
}

// Whether the program has the variant, and the lanes of this vector suit it.
static Value may_call(Emitter *e, Value call, const VectorVariant *variant) {
  Builder *b = e->b;
  Value function = LLVMGetNamedFunction(b->module, variant->name);
  if (!function) {
    function = vector_variant_declare(variant, ir_callee(call));
    LLVMSetLinkage(function, LLVMExternalWeakLinkage);
  }
  Fold vote = variant->mask.count ? FOLD_OR : FOLD_AND;
  Value allowed =
      build_and(b, LLVMBuildIsNotNull(b->llvm, function, ""), lanes_reduce(e, vote, lanes_mask(e)));
  for (int i = 0; i < variant->parameters.count; i++) {
    Value assurance = assurance_of(e, LLVMGetOperand(call, i));
    if (assurance && !variant->parameters.items[i].is_vector)
      allowed = build_and(b, allowed, assurance);
  }
  return allowed;
}

static Value emit_attempt(Emitter *e, Value call, bool masked) {
  const VectorVariant *variant = best_variant(e->body, e->plan, call, masked);
  Choice choice = {0};
  if (variant) {
    choice = choice_begin(e, may_call(e, call, variant));
    choice_otherwise(e, &choice, call_for_lanes(e, call, variant, 0, e->plan->lanes));
  }
  Value otherwise = masked ? emit_lane_by_lane(e, call) : emit_attempt(e, call, true);
  return variant ? choice_end(e, &choice, otherwise) : otherwise;
}

Value emit_variant_call(Emitter *e, Value call) { return emit_attempt(e, call, false); }
