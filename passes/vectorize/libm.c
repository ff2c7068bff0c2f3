// Finds vector versions of libm's functions: those of -fveclib, or glibc's under -ffast-math.
#include "passes/vectorize/libm.h"

#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"
#include "passes/vectorize/mathematics.h"

#include <stdlib.h>
#include <string.h>

static bool has_uniform_signature(Value call) {
  Type type = LLVMTypeOf(call);
  unsigned count = LLVMGetNumArgOperands(call);
  for (unsigned i = 0; i < count; i++)
    if (LLVMTypeOf(LLVMGetOperand(call, i)) != type)
      return false;
  return count && count <= MATHEMATICS_MAX_ARGUMENTS &&
         (ir_is_kind(type, LLVMFloatTypeKind) || ir_is_kind(type, LLVMDoubleTypeKind));
}

// LLVM finds a declaration free of side effects but errno only if it knows it as libm's.
static bool is_square_root(Value call) {
  Value callee = LLVMIsACallInst(call) ? ir_callee(call) : NULL;
  return callee && (!strcmp(ir_name(callee), "sqrt") || !strcmp(ir_name(callee), "sqrtf")) &&
         LLVMIsDeclaration(callee) && has_uniform_signature(call) && call_is_contained(call) &&
         !ir_call_has_attribute(call, "nobuiltin");
}

// x < 0 ? sqrt(x) : the instruction's result
static void guard_square_root(Builder *b, Value call) {
  Value x = LLVMGetOperand(call, 0);
  build_before(b, call);
  Block before = LLVMGetInstructionParent(call), rare = build_gap_before(b, call);
  Block after = llvm_split_block(LLVMGetNextInstruction(call));
  Value root = build_intrinsic(b, "llvm.sqrt", TYPES(LLVMTypeOf(x)), VALUES(x));
  LLVMBuildCondBr(b->llvm, LLVMBuildFCmp(b->llvm, LLVMRealOLT, x, LLVMConstNull(LLVMTypeOf(x)), ""),
                  rare, after);
  build_before(b, LLVMGetFirstInstruction(after));
  Value result = LLVMBuildPhi(b->llvm, LLVMTypeOf(x), "");
  LLVMReplaceAllUsesWith(call, result);
  ir_add_incoming(result, root, before);
  ir_add_incoming(result, call, rare);
  ir_call_add_attribute(call, "cold");
}

// On x86-64, a pair of floats comes back in the register of a double, which fits a lane.
static Value return_pair_as_double(Builder *b, Value call) {
  Value arguments[4];
  Type types[4], pair = LLVMTypeOf(call);
  for (int i = 0; i < COUNT_OF(arguments); i++)
    types[i] = LLVMTypeOf(arguments[i] = LLVMGetOperand(call, i));
  Type type = LLVMFunctionType(LLVMDoubleTypeInContext(b->context), types, COUNT_OF(types), false);
  build_before(b, call);
  Value whole = LLVMBuildCall2(b->llvm, type, ir_callee(call), arguments, COUNT_OF(arguments), "");
  Value bits = LLVMBuildBitCast(b->llvm, whole, b->i64, "");
  EACH_USE (use, call) {
    int64_t half;
    Value user = LLVMGetUser(use);
    if (!LLVMIsAExtractElementInst(user) || !ir_constant(LLVMGetOperand(user, 1), &half))
      continue;
    Value part = LLVMBuildTrunc(
        b->llvm, LLVMBuildLShr(b->llvm, bits, ir_int(b->i64, 32 * half), ""), b->i32, "");
    ir_replace(user, LLVMBuildBitCast(b->llvm, part, LLVMTypeOf(user), ""));
  }
  ir_replace(call, LLVMGetFirstUse(call) ? LLVMBuildBitCast(b->llvm, whole, pair, "")
                                         : LLVMGetPoison(pair));
  return whole;
}

static void prepare_complex_helper(Builder *b, Value call) {
  bool is_rare = ir_calls_prefix(call, "__mul");
  if (ir_is_vector(LLVMTypeOf(call)) && llvm_target_has(ir_function_of(call), "+sse2"))
    call = return_pair_as_double(b, call);
  if (ir_is_kind(LLVMTypeOf(call), LLVMVoidTypeKind)) // it returns through memory
    return;
  ir_call_add_attribute(call, "memory"); // none
  ir_call_add_attribute(call, "willreturn");
  ir_call_add_attribute(call, "nounwind");
  if (is_rare)
    ir_call_add_attribute(call, "cold");
}

void libm_prepare(PassContext *context, Value function) {
  Values calls = {0};
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (is_square_root(call) || (LLVMIsACallInst(call) && calls_complex_helper(call)))
      VEC_PUSH(context->arena, &calls, call);
  VEC_EACH (call, &calls)
    (calls_complex_helper(*call) ? prepare_complex_helper : guard_square_root)(context->builder,
                                                                               *call);
  llvm_run_passes(context->host, function, "inject-tli-mappings");
}

// The widest that the plan fills, else the narrowest.
static Variant better(const Plan *plan, Variant first, Variant second) {
  if (!first.name)
    return second;
  Variant wide = first.lanes > second.lanes ? first : second;
  Variant narrow = first.lanes > second.lanes ? second : first;
  return wide.lanes <= plan->lanes ? wide : narrow;
}

static bool unit_runs(const Plan *plan, Variant variant, int element_bits) {
  bool needs_avx2 = plan->unit.is_x86 && !strncmp(variant.name, "_ZGVd", strlen("_ZGVd"));
  return variant.lanes * element_bits <= plan->unit.bits && (!needs_avx2 || plan->unit.fuses);
}

// LLVM lists them as _ZGV_LLVM_N4v_sinf(name), ...: unmasked, four lanes, one vector argument.
static Variant listed_variant(const Body *body, const Plan *plan, Value call, int element_bits) {
  static const char key[] = "vector-function-abi-variant", unmasked[] = "_ZGV_LLVM_N";
  LLVMAttributeRef list =
      LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, key, strlen(key));
  unsigned length = 0;
  const char *text = list ? LLVMGetStringAttributeValue(list, &length) : "";
  char *rest = arena_copy_text(body->arena, text, length);
  Variant best = {0};
  for (char *entry; (entry = strsep(&rest, ","));) {
    char *name = strchr(entry, '('), *shapes;
    if (!name || strncmp(entry, unmasked, strlen(unmasked)) != 0)
      continue;
    Variant variant = {name + 1, (int)strtol(entry + strlen(unmasked), &shapes, 10)};
    name[strcspn(name, ")")] = '\0';
    if (strspn(shapes, "v") == LLVMGetNumArgOperands(call) && variant.lanes &&
        unit_runs(plan, variant, element_bits))
      best = better(plan, best, variant);
  }
  return best;
}

// Every glibc since 2.22 has these in libmvec, which -lm brings along.
const char *libm_glibc_name(Value call) {
  static const char *const names[] = {"llvm.sin", "llvm.cos", "llvm.exp", "llvm.log", "llvm.pow"};
  const char *triple = LLVMGetTarget(LLVMGetGlobalParent(ir_function_of(call)));
  if (strncmp(triple, "x86_64-", strlen("x86_64-")) != 0 || !strstr(triple, "-linux-gnu"))
    return NULL;
  for (int i = 0; i < COUNT_OF(names); i++)
    if (ir_is_intrinsic(call, names[i]) && LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc)
      return names[i] + strlen("llvm.");
  return NULL;
}

static Variant glibc_variant(const Body *body, const Plan *plan, Value call, int element_bits) {
  const char *name = libm_glibc_name(call);
  Variant best = {0};
  for (int size = 0; name && size < 3; size++) {
    Variant variant = {.lanes = (128 << size) / element_bits};
    variant.name =
        arena_format(body->arena, "_ZGV%cN%d%.*s_%s%s", "bde"[size], variant.lanes,
                     (int)LLVMGetNumArgOperands(call), "vv", name, element_bits == 32 ? "f" : "");
    best = unit_runs(plan, variant, element_bits) ? better(plan, best, variant) : best;
  }
  return best;
}

Variant libm_variant(const Body *body, const Plan *plan, Value call) {
  if (plan->is_scalable || !has_uniform_signature(call) || !body_is_plain_c(body))
    return (Variant){0};
  int bits = (int)LLVMSizeOfTypeInBits(body->layout, LLVMTypeOf(call));
  Variant listed = listed_variant(body, plan, call, bits);
  return listed.name ? listed : glibc_variant(body, plan, call, bits);
}
