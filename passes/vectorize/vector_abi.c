// Reads the names of vector variants, and lays out their parameters as gcc does.
#include "passes/vectorize/vector_abi.h"

#include "passes/vectorize/body.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const VectorIsa isas[] = {
    {'b', "+sse2", 128, 128, false},
    {'c', "+avx", 128, 256, false},
    {'d', "+avx2", 256, 256, false},
    {'e', "+avx512f", 512, 512, true},
};

Names vector_variant_names(Arena *arena, Value function) {
  static const char prefix[] = "_ZGV";
  Names names = {0};
  unsigned count, length;
  LLVMAttributeRef *attributes = ir_attributes(arena, function, &count);
  for (unsigned i = 0; i < count; i++) {
    if (!LLVMIsStringAttribute(attributes[i]))
      continue;
    const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
    if (length > sizeof prefix && !memcmp(key, prefix, strlen(prefix)))
      VEC_PUSH(arena, &names, arena_copy_text(arena, key, length));
  }
  return names;
}

bool calls_declared_simd(Arena *arena, Value value) {
  return ir_callee(value) && vector_variant_names(arena, ir_callee(value)).count;
}

// 0 for a type that the ABI has no vectors of.
static int lane_bits(Type type) {
  if (ir_is_kind(type, LLVMIntegerTypeKind)) {
    int bits = (int)LLVMGetIntTypeWidth(type);
    return bits >= 8 && bits <= 64 && powerof2(bits) ? bits : 0;
  }
  if (ir_is_kind(type, LLVMPointerTypeKind) || ir_is_kind(type, LLVMDoubleTypeKind))
    return 64;
  return ir_is_kind(type, LLVMFloatTypeKind) ? 32 : 0;
}

static Pieces pieces_of(const VectorVariant *variant, Type element) {
  int bits = ir_is_floating(element) ? variant->isa->floating_bits : variant->isa->integer_bits;
  int lanes = MIN(variant->lanes, bits / lane_bits(element));
  bits = lanes * lane_bits(element);
  Type type = bits < 64 ? LLVMIntTypeInContext(LLVMGetTypeContext(element), bits)
                        : LLVMVectorType(element, lanes);
  return (Pieces){type, lanes, variant->lanes / lanes};
}

// v | u | l [n] [STEP] | ls PARAMETER, and then [a ALIGNMENT]
static bool read_parameter(char **text, VariantParameter *parameter) {
  char kind = *(*text)++;
  *parameter = (VariantParameter){.is_vector = kind == 'v', .stepped_by = -1};
  if (kind == 'l' && **text == 's') {
    parameter->stepped_by = (int)strtol(*text + 1, text, 10);
  } else if (kind == 'l') {
    int sign = **text == 'n' ? -1 : 1;
    *text += sign < 0;
    parameter->step = sign * (isdigit(**text) ? strtoll(*text, text, 10) : 1);
  }
  if (**text == 'a')
    strtol(*text + 1, text, 10);
  return kind == 'v' || kind == 'u' || kind == 'l';
}

static LLVMAttributeRef parameter_attribute(Value function, unsigned index, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index + 1,
                                     LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static bool is_in_memory(Value function, unsigned index) {
  return parameter_attribute(function, index, "byval") ||
         parameter_attribute(function, index, "sret");
}

static bool is_integer_parameter(Value function, unsigned index) {
  return index < LLVMCountParams(function) &&
         ir_is_kind(LLVMTypeOf(LLVMGetParam(function, index)), LLVMIntegerTypeKind);
}

static bool read_parameters(Arena *arena, Value function, char *text, VectorVariant *variant) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    Type type = LLVMTypeOf(LLVMGetParam(function, i));
    VariantParameter parameter;
    if (!lane_bits(type) || is_in_memory(function, i) || !read_parameter(&text, &parameter))
      return false;
    // The name does not say by what a pointer's variable step is to be scaled.
    if (parameter.stepped_by >= 0 && !(is_integer_parameter(function, i) &&
                                       is_integer_parameter(function, parameter.stepped_by)))
      return false;
    if (parameter.is_vector && !variant->characteristic)
      variant->characteristic = type;
    VEC_PUSH(arena, &variant->parameters, parameter);
  }
  return *text == '_';
}

static void lay_out_mask(VectorVariant *variant) {
  variant->mask =
      pieces_of(variant, ir_is_floating(variant->characteristic) ? variant->characteristic
                                                                 : variant->mask_lane);
  if (variant->isa->masks_are_bits)
    variant->mask.type = LLVMIntTypeInContext(LLVMGetTypeContext(variant->characteristic),
                                              lane_bits(variant->characteristic) == 8 ? 64 : 32);
}

static void lay_out(Arena *arena, Value function, VectorVariant *variant) {
  LLVMContextRef context = LLVMGetValueContext(function);
  Type result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  VEC(Type) types = {0};
  if (lane_bits(result))
    variant->result = pieces_of(variant, result);
  if (variant->result.count > 1)
    VEC_PUSH(arena, &types, LLVMPointerTypeInContext(context, 0));
  for (int i = 0; i < variant->parameters.count; i++) {
    VariantParameter *parameter = &variant->parameters.items[i];
    Type type = LLVMTypeOf(LLVMGetParam(function, i));
    parameter->position = types.count;
    parameter->pieces =
        parameter->is_vector ? pieces_of(variant, type) : (Pieces){type, variant->lanes, 1};
    for (int piece = 0; piece < parameter->pieces.count; piece++)
      VEC_PUSH(arena, &types, parameter->pieces.type);
  }
  for (int piece = 0; piece < variant->mask.count; piece++)
    VEC_PUSH(arena, &types, variant->mask.type);
  result = variant->result.count == 1 ? variant->result.type : LLVMVoidTypeInContext(context);
  variant->type = LLVMFunctionType(result, types.items, types.count, false);
}

// _ZGV ISA (M | N) LANES PARAMETERS _ NAME
static bool read_variant(Arena *arena, Value function, const char *name, VectorVariant *variant) {
  const char *head = name + strlen("_ZGV");
  char *tail;
  Type result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  *variant = (VectorVariant){.lanes = (int)strtol(head + 2, &tail, 10),
                             .characteristic = lane_bits(result) ? result : NULL};
  for (int i = 0; i < COUNT_OF(isas); i++)
    variant->isa = isas[i].letter == head[0] ? &isas[i] : variant->isa;
  if (!variant->isa || !(lane_bits(result) || ir_is_kind(result, LLVMVoidTypeKind)) ||
      !read_parameters(arena, function, tail, variant))
    return false;
  if (!variant->characteristic)
    variant->characteristic = LLVMInt32TypeInContext(LLVMGetValueContext(function));
  // Without simdlen, clang counts as many integers for AVX as only AVX2 has.
  const char *half = arena_format(arena, "_ZGVb%c%d%s", head[1], variant->lanes / 2, tail);
  if (head[0] == 'c' && !ir_is_floating(variant->characteristic) &&
      ir_text_attribute(arena, function, half))
    variant->lanes /= 2;
  if (variant->lanes < 2 || variant->lanes > MAX_WIDTH || !powerof2(variant->lanes))
    return false;
  variant->name = arena_format(arena, "_ZGV%.2s%d%s", head, variant->lanes, tail);
  variant->mask_lane =
      LLVMIntTypeInContext(LLVMGetValueContext(function), lane_bits(variant->characteristic));
  if (head[1] == 'M')
    lay_out_mask(variant);
  lay_out(arena, function, variant);
  return true;
}

VectorVariants vector_variants_of(Arena *arena, Value function) {
  VectorVariants variants = {0};
  const char *triple = LLVMGetTarget(LLVMGetGlobalParent(function));
  if (strncmp(triple, "x86_64-", strlen("x86_64-")) != 0 || !strstr(triple, "-linux") ||
      strstr(triple, "x32") || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
    return variants;
  Names names = vector_variant_names(arena, function);
  VectorVariant variant;
  VEC_EACH (name, &names)
    if (read_variant(arena, function, *name, &variant))
      VEC_PUSH(arena, &variants, variant);
  return variants;
}

Value vector_variant_declare(const VectorVariant *variant, Value function) {
  Value declared = LLVMAddFunction(LLVMGetGlobalParent(function), variant->name, variant->type);
  static const char *const extensions[] = {"signext", "zeroext"};
  for (int i = 0; i < variant->parameters.count; i++)
    for (int j = 0; j < COUNT_OF(extensions) && !variant->parameters.items[i].is_vector; j++) {
      LLVMAttributeRef extension = parameter_attribute(function, i, extensions[j]);
      if (extension)
        LLVMAddAttributeAtIndex(declared, variant->parameters.items[i].position + 1, extension);
    }
  return declared;
}
