// Defines the vector variants of `declare simd` functions. Each is a simd loop of one step, which
// the vectorizer then compiles like any other:
//
//   floats _ZGVdM8ulv_f(int u, int l, floats v, floats mask) {
//     for (i = 0; i < 8; i++) { __pagelane_vp_loop(); if (mask[i]) result[i] = f(u, l + i, v[i]); }
//     return result;
//   }
#include "passes/ir/utilities.h"
#include "passes/simd/simd.h"
#include "passes/simd/simd_loop.h"
#include "passes/vectorize/vector_abi.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char unfused[] = "pagelane-unfused";

typedef struct Definition {
  PassContext *context;
  const VectorVariant *variant;
  Value scalar, function;
} Definition;

static void inherit_attributes(const Definition *d) {
  static const char *const dropped[] = {"memory", "alwaysinline", "inlinehint"};
  Arena *arena = d->context->arena;
  unsigned count;
  LLVMAttributeRef *attributes = ir_attributes(arena, d->scalar, &count);
  for (unsigned i = 0; i < count; i++)
    LLVMAddAttributeAtIndex(d->function, LLVMAttributeFunctionIndex, attributes[i]);
  for (int i = 0; i < COUNT_OF(dropped); i++)
    ir_remove_attribute(d->function, dropped[i]);
  Names names = vector_variant_names(arena, d->scalar);
  VEC_EACH (name, &names)
    LLVMRemoveStringAttributeAtIndex(d->function, LLVMAttributeFunctionIndex, *name, strlen(*name));
  LLVMSetVisibility(d->function, LLVMGetVisibility(d->scalar));
}

static void set_target(const Definition *d) {
  Arena *arena = d->context->arena;
  const VectorIsa *isa = d->variant->isa;
  const char *features = ir_text_attribute(arena, d->scalar, "target-features");
  const char *bits = arena_format(arena, "%d", isa->floating_bits);
  ir_set_text_attribute(d->function, "target-features",
                        features ? arena_format(arena, "%s,%s", features, isa->feature)
                                 : isa->feature);
  ir_set_text_attribute(d->function, "prefer-vector-width", bits);
  ir_set_text_attribute(d->function, "min-legal-vector-width", bits);
  if (llvm_target_has(d->function, "+fma") && !llvm_target_has(d->scalar, "+fma")) {
    ir_set_text_attribute(d->function, unfused, "");
    ir_add_attribute(d->function, "noinline", 0);
  }
}

// A copy of the function yields debug information that no other function owns.
static void locate(const Definition *d) {
  Builder *b = d->context->builder;
  LLVMSetCurrentDebugLocation2(b->llvm, NULL);
  if (!LLVMGetSubprogram(d->scalar))
    return;
  Value copy = llvm_clone_function(d->scalar);
  LLVMMetadataRef scope = LLVMGetSubprogram(copy);
  llvm_delete_function(d->context->host, copy);
  LLVMSetSubprogram(d->function, scope);
  LLVMSetCurrentDebugLocation2(
      b->llvm,
      LLVMDIBuilderCreateDebugLocation(b->context, LLVMDISubprogramGetLine(scope), 1, scope, NULL));
}

static Value element_at(Builder *b, Type type, Value array, Value index) {
  return LLVMBuildGEP2(b->llvm, type, array, &index, 1, "");
}

// A mask of bits, as the vector that other CPUs get.
static Value spread_bits(const Definition *d, Value bits) {
  Builder *b = d->context->builder;
  int lanes = d->variant->mask.lanes;
  bits = LLVMBuildTrunc(b->llvm, bits, LLVMIntTypeInContext(b->context, lanes), "");
  return LLVMBuildSExt(b->llvm, LLVMBuildBitCast(b->llvm, bits, LLVMVectorType(b->i1, lanes), ""),
                       LLVMVectorType(d->variant->mask_lane, lanes), "");
}

// An array of the lanes that arrive in the arguments from `position` on.
static Value receive(const Definition *d, Type element, Pieces pieces, int position, bool is_bits) {
  Builder *b = d->context->builder;
  Value array = build_local(b, LLVMVectorType(element, d->variant->lanes));
  for (int i = 0; i < pieces.count; i++) {
    Value piece = LLVMGetParam(d->function, position + i);
    LLVMBuildStore(b->llvm, is_bits ? spread_bits(d, piece) : piece,
                   element_at(b, element, array, ir_int(b->i64, (int64_t)i * pieces.lanes)));
  }
  return array;
}

// For each parameter, its array or its value in the first lane.
static Value *receive_arguments(const Definition *d) {
  Value *sources = ARENA_ARRAY(d->context->arena, Value, d->variant->parameters.count);
  for (int i = 0; i < d->variant->parameters.count; i++) {
    const VariantParameter *parameter = &d->variant->parameters.items[i];
    sources[i] = parameter->is_vector ? receive(d, LLVMTypeOf(LLVMGetParam(d->scalar, i)),
                                                parameter->pieces, parameter->position, false)
                                      : LLVMGetParam(d->function, parameter->position);
  }
  return sources;
}

static Value argument_in_lane(const Definition *d, const Value *sources, int i, Value lane) {
  Builder *b = d->context->builder;
  const VariantParameter *parameter = &d->variant->parameters.items[i];
  Type type = LLVMTypeOf(LLVMGetParam(d->scalar, i));
  if (parameter->is_vector)
    return LLVMBuildLoad2(b->llvm, type, element_at(b, type, sources[i], lane), "");
  if (!parameter->step && parameter->stepped_by < 0)
    return sources[i];
  Value step = parameter->step ? ir_int(b->i64, parameter->step)
                               : LLVMBuildSExt(b->llvm, sources[parameter->stepped_by], b->i64, "");
  Value span = build_mul(b, lane, step);
  return ir_is_kind(type, LLVMPointerTypeKind)
             ? build_offset(b, sources[i], span)
             : build_add(b, sources[i], LLVMBuildTrunc(b->llvm, span, type, ""));
}

static Value build_lane(const Definition *d, const Value *sources, Value results, Value lane) {
  Builder *b = d->context->builder;
  int count = d->variant->parameters.count;
  Value *arguments = ARENA_ARRAY(d->context->arena, Value, count);
  for (int i = 0; i < count; i++)
    arguments[i] = argument_in_lane(d, sources, i, lane);
  Value call =
      LLVMBuildCall2(b->llvm, LLVMGlobalGetValueType(d->scalar), d->scalar, arguments, count, "");
  if (results)
    LLVMBuildStore(b->llvm, call, element_at(b, LLVMTypeOf(call), results, lane));
  return call;
}

// Gives the call of the scalar function.
static Value build_lanes_loop(const Definition *d, Value results) {
  Builder *b = d->context->builder;
  const VectorVariant *variant = d->variant;
  Value *sources = receive_arguments(d), is_active = ir_int(b->i1, -1);
  Value mask = receive(d, variant->mask_lane, variant->mask,
                       (int)LLVMCountParams(d->function) - variant->mask.count,
                       variant->isa->masks_are_bits);
  Block entry = build_current_block(b), done = build_block(b, ""), latch = build_block(b, "");
  Block active = build_block(b, ""), body = build_block(b, ""), header = build_block(b, "");
  LLVMBuildBr(b->llvm, header);
  build_at_end(b, header);
  Value lane = LLVMBuildPhi(b->llvm, b->i64, "");
  LLVMBuildCondBr(b->llvm, build_compare(b, lane, LLVMIntSLT, ir_int(b->i64, variant->lanes)), body,
                  done);
  build_at_end(b, body);
  build_vp_marker(d->context, 0, variant->lanes);
  if (variant->mask.count) {
    Value place = element_at(b, variant->mask_lane, mask, lane);
    is_active =
        LLVMBuildIsNotNull(b->llvm, LLVMBuildLoad2(b->llvm, variant->mask_lane, place, ""), "");
  }
  LLVMBuildCondBr(b->llvm, is_active, active, latch);
  build_at_end(b, active);
  Value call = build_lane(d, sources, results, lane);
  LLVMBuildBr(b->llvm, latch);
  build_at_end(b, latch);
  ir_add_incoming(lane, ir_int(b->i64, 0), entry);
  ir_add_incoming(lane, build_add(b, lane, ir_int(b->i64, 1)), latch);
  LLVMBuildBr(b->llvm, header);
  build_at_end(b, done);
  return call;
}

static void define_variant(PassContext *context, Value scalar, const VectorVariant *variant) {
  Builder *b = context->builder;
  Definition d = {context, variant, scalar, vector_variant_declare(variant, scalar)};
  inherit_attributes(&d);
  set_target(&d);
  build_at_end(b, LLVMAppendBasicBlockInContext(b->context, d.function, ""));
  locate(&d);
  Value results = variant->result.count > 1 ? LLVMGetParam(d.function, 0)
                  : variant->result.count   ? build_local(b, variant->result.type)
                                            : NULL;
  Value call = build_lanes_loop(&d, results);
  if (variant->result.count == 1)
    LLVMBuildRet(b->llvm, LLVMBuildLoad2(b->llvm, variant->result.type, results, ""));
  else
    LLVMBuildRetVoid(b->llvm);
  if (ir_can_inline(d.function, scalar))
    llvm_inline_call(call);
}

// Other functions are inlined where they are used, or may be replaced without their variants.
static bool is_exported(Value function) {
  return !LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage &&
         !ir_has_attribute(function, "optnone") && !ir_has_attribute(function, "strictfp");
}

bool define_variants(PassContext *context) {
  bool changed = false;
  EACH_FUNCTION (function, context->module) {
    if (!is_exported(function))
      continue;
    VectorVariants variants = vector_variants_of(context->arena, function);
    VEC_EACH (variant, &variants)
      if (!LLVMGetNamedFunction(context->module, variant->name)) {
        define_variant(context, function, variant);
        changed = true;
      }
  }
  return changed;
}

static void unfuse(Builder *b, Value call) {
  build_before(b, call);
  Value product = LLVMBuildFMul(b->llvm, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
  ir_replace(call, LLVMBuildFAdd(b->llvm, product, LLVMGetOperand(call, 2), ""));
}

bool simd_finish(PassContext *context) {
  bool changed = false;
  EACH_FUNCTION (function, context->module)
    if (ir_text_attribute(context->arena, function, unfused))
      EACH_FUNCTION_INSTRUCTION (call, function)
        if (ir_is_intrinsic(call, "llvm.fmuladd")) {
          unfuse(context->builder, call);
          changed = true;
        }
  return changed;
}
