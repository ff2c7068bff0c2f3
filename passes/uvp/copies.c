// Hands memcpy, memmove and memset to the unit, unless they are too short to gain.
#include "config/hockney.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/uvp/code.h"
#include "passes/uvp/uvp.h"

enum { ISSUES = UVP_OPERANDS + 3, WORD_BYTES = 8 }; // with the copy itself, OPEN and CLOSE

// `accesses` is the number of loads and stores for each word.
static double crossover_bytes(const Figures *figures, int accesses) {
  double operation = (double)figures->processor.operation;
  Hockney pipe = hockney_of_pipe(figures);
  Hockney vector = hockney_of_line(ISSUES * operation + accesses * hockney_cycles(pipe, 0),
                                   accesses / pipe.rate);
  return WORD_BYTES * hockney_crossover(vector, hockney_of_line(0, accesses * operation));
}

static int64_t longest_scalar_copy(const PassContext *context, Value call) {
  return (int64_t)MIN(crossover_bytes(&context->machine->figures, LLVMIsAMemSetInst(call) ? 1 : 2),
                      INT32_MAX);
}

static bool suits_unit(PassContext *context, Value call) {
  bool copies = LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call);
  if ((!copies && !LLVMIsAMemSetInst(call)) || !LLVMIsNull(LLVMGetOperand(call, UVP_OPERANDS)))
    return false; // the last operand says that it is volatile
  for (int i = 0; i <= copies; i++)
    if (LLVMTypeOf(LLVMGetOperand(call, i)) != context->builder->pointer)
      return false;
  int64_t bytes = INT64_MAX;
  ir_constant(LLVMGetOperand(call, 2), &bytes);
  return bytes > longest_scalar_copy(context, call);
}

// Leaves `call` in a branch that only long copies take.
static void keep_short_copies(Builder *b, Value call, int64_t longest) {
  build_before(b, call);
  Block long_copy = build_gap_before(b, call);
  Block after = llvm_split_block(LLVMGetNextInstruction(call));
  Block short_copy = build_block(b, "");
  Value bytes = LLVMGetOperand(call, 2);
  LLVMBuildCondBr(b->llvm, build_compare(b, bytes, LLVMIntUGT, ir_int(LLVMTypeOf(bytes), longest)),
                  long_copy, short_copy);
  build_at_end(b, short_copy);
  LLVMInsertIntoBuilder(b->llvm, LLVMInstructionClone(call));
  LLVMBuildBr(b->llvm, after);
}

static void hand_over(Builder *b, Value call) {
  UvpInstruction copy = {.opcode = LLVMIsAMemSetInst(call) ? UVP_VFILL : UVP_VCOPY};
  report(REPORT_PASSED, UVP_PASS, "Copied", call, "the vector unit %s this memory",
         copy.opcode == UVP_VFILL ? "fills" : "copies");
  build_before(b, call);
  Claim claim = build_open(b, 1, (int[FILE_COUNT]){[FILE_SCALAR] = UVP_OPERANDS});
  for (int i = 0; i < UVP_OPERANDS; i++) {
    copy.operands[i] = (UvpRegister){FILE_SCALAR, i};
    build_issue(b, (UvpInstruction){UVP_SSET, 64, .result = copy.operands[i]},
                LLVMGetOperand(call, i));
  }
  build_issue(b, copy, NULL);
  build_close(b, claim);
  LLVMInstructionEraseFromParent(call);
}

void hand_over_copies(PassContext *context) {
  EACH_FUNCTION (function, context->module) {
    if (LLVMIsDeclaration(function) || ir_has_attribute(function, "optnone"))
      continue;
    Values calls = {0};
    EACH_FUNCTION_INSTRUCTION (call, function)
      if (suits_unit(context, call))
        VEC_PUSH(context->arena, &calls, call);
    VEC_EACH (call, &calls) {
      if (!LLVMIsAConstantInt(LLVMGetOperand(*call, 2)))
        keep_short_copies(context->builder, *call, longest_scalar_copy(context, *call));
      hand_over(context->builder, *call);
    }
  }
}
