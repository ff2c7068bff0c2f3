// Brings a body into the form that the analyses expect.
#include "passes/ir/utilities.h"
#include "passes/vectorize/body.h"

enum { MAX_INLINE_ROUNDS = 8, MAX_INLINED_SIZE = 4000 };

bool should_inline(Value caller, Value call) {
  Value callee = ir_callee(call);
  return callee && callee != caller && llvm_can_inline(caller, callee) &&
         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
         !ir_has_attribute(callee, "noinline") && !ir_has_attribute(callee, "noreturn") &&
         !ir_first_call(callee, callee) &&
         ir_instruction_count(caller) + ir_instruction_count(callee) <= MAX_INLINED_SIZE;
}

static bool inline_callees(Arena *arena, Value function) {
  Values calls = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    if (ir_callee(instruction))
      VEC_PUSH(arena, &calls, instruction);
  bool inlined = false;
  VEC_EACH (call, &calls)
    inlined |= should_inline(function, *call) && llvm_inline_call(*call);
  return inlined;
}

void body_simplify(PassContext *context, Value function) {
  int rounds = 0;
  while (rounds < MAX_INLINE_ROUNDS && inline_callees(context->arena, function))
    rounds++;
  llvm_run_passes(context->host, function,
                  "sroa<modify-cfg>,scalarizer<load-store>,early-cse,"
                  "instcombine<no-verify-fixpoint>,simplifycfg");
  if (rounds)
    llvm_run_passes(context->host, function, "gvn,loop-mssa(licm),adce,simplifycfg");
}

void body_normalize_flow(PassContext *context, Value function) {
  llvm_run_passes(context->host, function, "lower-switch");
  llvm_remove_unreachable_blocks(function);
  llvm_run_passes(context->host, function, "fix-irreducible,loop-simplify,lcssa");
}
