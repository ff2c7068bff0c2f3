// Resolves the mathematical functions of parallel code to intrinsics, SLEEF or libm.
#include "passes/vectorize/mathematics.h"

#include "passes/ir/utilities.h"

#include <string.h>

static const char prefix[] = "__pagelane_math_", unfused_prefix[] = "unfused_";

typedef struct Function {
  const char *name; // for double; float's has an `f` more
  int arity;
  const char *intrinsic;       // if the result is exact
  const char *accuracy, *fast; // else SLEEF's names for its error bounds
} Function;

#define EXACT(name, arity, intrinsic) {name, arity, intrinsic, NULL, NULL}
#define SLEEF(name, arity, accuracy, fast) {name, arity, NULL, accuracy, fast}

static const Function functions[] = {
    EXACT("sqrt", 1, "llvm.sqrt"),           EXACT("fabs", 1, "llvm.fabs"),
    EXACT("floor", 1, "llvm.floor"),         EXACT("ceil", 1, "llvm.ceil"),
    EXACT("trunc", 1, "llvm.trunc"),         EXACT("round", 1, "llvm.round"),
    EXACT("roundeven", 1, "llvm.roundeven"), EXACT("rint", 1, "llvm.rint"),
    EXACT("nearbyint", 1, "llvm.nearbyint"), EXACT("copysign", 2, "llvm.copysign"),
    EXACT("fmin", 2, "llvm.minimumnum"), // llvm.minnum may give either zero
    EXACT("fmax", 2, "llvm.maximumnum"),     EXACT("fma", 3, "llvm.fma"),
    SLEEF("sin", 1, "u10", "u35"),           SLEEF("cos", 1, "u10", "u35"),
    SLEEF("tan", 1, "u10", "u35"),           SLEEF("asin", 1, "u10", "u35"),
    SLEEF("acos", 1, "u10", "u35"),          SLEEF("atan", 1, "u10", "u35"),
    SLEEF("atan2", 2, "u10", "u35"),         SLEEF("sinh", 1, "u10", "u35"),
    SLEEF("cosh", 1, "u10", "u35"),          SLEEF("tanh", 1, "u10", "u35"),
    SLEEF("asinh", 1, "u10", "u10"),         SLEEF("acosh", 1, "u10", "u10"),
    SLEEF("atanh", 1, "u10", "u10"),         SLEEF("exp", 1, "u10", "u10"),
    SLEEF("exp2", 1, "u10", "u35"),          SLEEF("exp10", 1, "u10", "u35"),
    SLEEF("expm1", 1, "u10", "u10"),         SLEEF("log", 1, "u10", "u35"),
    SLEEF("log2", 1, "u10", "u35"),          SLEEF("log10", 1, "u10", "u10"),
    SLEEF("log1p", 1, "u10", "u10"),         SLEEF("pow", 2, "u10", "u10"),
    SLEEF("cbrt", 1, "u10", "u35"),          SLEEF("hypot", 2, "u05", "u35"),
    SLEEF("erf", 1, "u10", "u10"),           SLEEF("erfc", 1, "u15", "u15"),
    SLEEF("tgamma", 1, "u10", "u10"),        SLEEF("lgamma", 1, "u10", "u10"),
};

static const char *after(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) ? NULL : text + strlen(start);
}

// The name in libm, or NULL if `declaration` is none of ours.
static const char *libm_name(Value declaration) {
  const char *name = after(ir_name(declaration), prefix);
  return name && after(name, unfused_prefix) ? after(name, unfused_prefix) : name;
}

static bool has_signature(Value call, int arity, LLVMTypeKind kind) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (!ir_is_kind(LLVMTypeOf(LLVMGetOperand(call, i)), kind))
      return false;
  return (int)LLVMGetNumArgOperands(call) == arity && ir_is_kind(LLVMTypeOf(call), kind);
}

static const Function *function_called(Value call) {
  const char *name = LLVMIsACallInst(call) && ir_callee(call) ? libm_name(ir_callee(call)) : NULL;
  for (int i = 0; name && i < COUNT_OF(functions); i++) {
    const char *suffix = after(name, functions[i].name);
    if (suffix && (!*suffix || !strcmp(suffix, "f")) &&
        has_signature(call, functions[i].arity, *suffix ? LLVMFloatTypeKind : LLVMDoubleTypeKind))
      return &functions[i];
  }
  return NULL;
}

bool mathematics_is_call(Value instruction) { return function_called(instruction); }

static void declare_pure(Value function) {
  ir_add_attribute(function, "memory", 0);
  ir_add_attribute(function, "nounwind", 0);
  ir_add_attribute(function, "willreturn", 0);
}

static const char *instruction_set(bool fused, int bits) {
  switch (bits) {
  case 128:
    return fused ? "avx2128" : "sse2";
  case 256:
    return fused ? "avx2" : "avx";
  case 512:
    return fused ? "avx512f" : "avx512fnofma";
  default:
    return fused ? "purecfma" : "purec";
  }
}

Value mathematics_build(Builder *b, Arena *arena, const VectorUnit *unit, Value call,
                        Value *arguments) {
  const Function *function = function_called(call);
  Type type = LLVMTypeOf(arguments[0]);
  bool fused = unit->fuses && !strstr(ir_name(ir_callee(call)), unfused_prefix);
  bool approximate = LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc;
  const char *name =
      arena_format(arena, "Sleef_%s_%s%c%u_%s%s", fused ? "finz" : "cinz", function->name,
                   ir_is_kind(LLVMTypeOf(call), LLVMFloatTypeKind) ? 'f' : 'd',
                   ir_is_kind(type, LLVMVectorTypeKind) ? LLVMGetVectorSize(type) : 1,
                   approximate ? function->fast : function->accuracy,
                   instruction_set(fused, (int)LLVMSizeOfTypeInBits(b->layout, type)));
  Value result = build_call(b, name, type, arguments, function->arity);
  declare_pure(ir_callee(result));
  return result;
}

static void resolve_call(PassContext *context, Value call, const Function *function) {
  Builder *b = context->builder;
  Value arguments[MATHEMATICS_MAX_ARGUMENTS], result;
  for (int i = 0; i < function->arity; i++)
    arguments[i] = LLVMGetOperand(call, i);
  build_before(b, call);
  if (function->intrinsic) {
    result = build_intrinsic(b, function->intrinsic, TYPES(LLVMTypeOf(call)), arguments,
                             function->arity);
    llvm_copy_flags(result, call);
  } else {
    VectorUnit unit = vector_unit_of(context, ir_function_of(call));
    result = mathematics_build(b, context->arena, &unit, call, arguments);
  }
  ir_replace(call, result);
}

static void hand_to_libm(PassContext *context, Value declaration) {
  const char *name = arena_format(context->arena, "%s", libm_name(declaration));
  Value existing = LLVMGetNamedFunction(context->module, name);
  if (existing)
    LLVMReplaceAllUsesWith(declaration, existing);
  if (LLVMGetFirstUse(declaration))
    LLVMSetValueName2(declaration, name, strlen(name));
  else
    LLVMDeleteFunction(declaration);
}

// Calls that SLEEF will serve wait, if `vectors_may_come`.
static void resolve_declaration(PassContext *context, Value declaration, bool vectors_may_come) {
  bool waits = false;
  EACH_USE (use, declaration) {
    Value call = LLVMGetUser(use);
    const Function *function = function_called(call);
    if (function && !function->intrinsic && vectors_may_come)
      waits = true;
    else if (function)
      resolve_call(context, call, function);
  }
  if (waits)
    declare_pure(declaration);
  else
    hand_to_libm(context, declaration);
}

static bool resolve(PassContext *context, bool vectors_may_come) {
  bool found = false;
  EACH_FUNCTION (declaration, context->module)
    if (libm_name(declaration) && LLVMIsDeclaration(declaration)) {
      resolve_declaration(context, declaration, vectors_may_come);
      found = true;
    }
  return found;
}

bool mathematics_prepare(PassContext *context) { return resolve(context, true); }

bool mathematics_finish(PassContext *context) { return resolve(context, false); }
