// Brings a body into the form that the analyses expect.
#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"
#include "passes/vectorize/body.h"

enum { MAX_INLINE_ROUNDS = 8, MAX_INLINED_SIZE = 4000 };

static bool should_inline(Value caller, Value call) {
  return may_inline(call) &&
         ir_instruction_count(caller) + ir_instruction_count(ir_callee(call)) <= MAX_INLINED_SIZE;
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

// Whether `loop` has a `break`, or a condition with `&&`.
static bool leaves_early(FlowLoop *loop) {
  Block exiting = loop_exiting_block(loop);
  Value branch = exiting ? LLVMGetBasicBlockTerminator(exiting) : NULL;
  return !branch || !LLVMIsABranchInst(branch) || LLVMIsAPHINode(LLVMGetCondition(branch));
}

// Unrolled, the exits of such a loop would become a maze of branches on which lanes differ.
void body_keep_nests(Value function) {
  Flow *flow = flow_create(function);
  EACH_BLOCK (block, function) {
    FlowLoop *loop = flow_loop_of(flow, block), *outer = loop ? loop_parent(loop) : NULL;
    if (outer && loop_header(loop) == block && leaves_early(loop) && !loop_has_unroll_hint(outer))
      loop_set_property(outer, "llvm.loop.unroll.disable", 1);
  }
  flow_dispose(flow);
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
  body_narrow_integers(context, function);
}

void body_normalize_flow(PassContext *context, Value function) {
  llvm_run_passes(context->host, function, "lower-switch");
  llvm_remove_unreachable_blocks(function);
  llvm_run_passes(context->host, function, "fix-irreducible,loop-simplify,lcssa");
}
