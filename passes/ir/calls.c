// What a call calls, and whether that may be inlined.
#include "passes/ir/ir.h"

#include "passes/ir/utilities.h"

#include <string.h>

bool ir_is_call(Value value) { return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value); }

Value ir_callee(Value value) {
  return ir_is_call(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool ir_calls(Value value, const char *name) {
  Value callee = ir_callee(value);
  return callee && !strcmp(ir_name(callee), name);
}

bool ir_calls_prefix(Value value, const char *prefix) {
  Value callee = ir_callee(value);
  return callee && !strncmp(ir_name(callee), prefix, strlen(prefix));
}

bool ir_is_intrinsic(Value value, const char *name) {
  Value callee = ir_callee(value);
  unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
  return id && id == LLVMLookupIntrinsicID(name, strlen(name));
}

bool ir_is_any_intrinsic(Value value, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (ir_is_intrinsic(value, names[i]))
      return true;
  return false;
}

bool is_hint(Value instruction) {
  static const char *const hints[] = {"llvm.lifetime.start", "llvm.lifetime.end",
                                      "llvm.assume",         "llvm.experimental.noalias.scope.decl",
                                      "llvm.prefetch",       "llvm.fake.use"};
  return ir_is_any_intrinsic(instruction, hints, COUNT_OF(hints));
}

bool calls_libm(Value call) {
  static const char *const names[] = {
      "acos", "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",   "cosh",
      "erf",  "erfc",  "exp",  "exp2",  "expm1", "fmod",  "hypot", "log",   "log10", "log1p",
      "log2", "pow",   "sin",  "sinh",  "sqrt",  "tan",   "tanh",  "tgamma"};
  Value callee = ir_callee(call);
  if (!callee || !LLVMIsDeclaration(callee) || !ir_is_floating(LLVMTypeOf(call)) ||
      ir_call_has_attribute(call, "nobuiltin"))
    return false;
  for (int i = 0; i < COUNT_OF(names); i++) {
    const char *name = ir_name(callee), *suffix = name + strlen(names[i]);
    if (!strncmp(name, names[i], strlen(names[i])) && (!*suffix || !strcmp(suffix, "f")))
      return true;
  }
  return false;
}

bool calls_complex_helper(Value call) {
  return ir_calls(call, "__mulsc3") || ir_calls(call, "__muldc3") || ir_calls(call, "__divsc3") ||
         ir_calls(call, "__divdc3");
}

Values ir_calls_of(Arena *arena, LLVMModuleRef module, const char *name) {
  Values calls = {0};
  Value callee = LLVMGetNamedFunction(module, name);
  if (!callee)
    return calls;
  EACH_FUNCTION (function, module)
    EACH_FUNCTION_INSTRUCTION (instruction, function)
      if (ir_callee(instruction) == callee)
        VEC_PUSH(arena, &calls, instruction);
  return calls;
}

Value ir_first_call(Value function, Value callee) {
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    if (ir_callee(instruction) == callee)
      return instruction;
  return NULL;
}

bool ir_can_inline(Value caller, Value callee) {
  return !LLVMIsDeclaration(callee) && !llvm_is_interposable(callee) &&
         llvm_is_inline_viable(callee) && llvm_are_inline_compatible(caller, callee);
}

bool may_inline(Value call) {
  Value caller = ir_function_of(call), callee = ir_callee(call);
  return callee && callee != caller && ir_can_inline(caller, callee) &&
         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
         !ir_has_attribute(callee, "noinline") && !ir_has_attribute(callee, "noreturn") &&
         !ir_first_call(callee, callee);
}
