// Turns the page intrinsics and the functions of <scm.h> into calls of the runtime. Natively a
// transfer is a copy that is complete at once, so a wait is nothing.
#include "passes/lower/lowering.h"

#include "passes/ir/report.h"

#include <llvm-c/DebugInfo.h>

enum { TO, FROM, SIZE, BLOCK, STRIDE, TRANSFER_OPERANDS };

typedef struct PageCall {
  const char *name;
  int operands;
  const char *native, *model; // the runtime's functions
} PageCall;

static const PageCall page_calls[] = {
    {"__pagelane_onchip_alloc", 1, "__pagelane_native_alloc", "__pagelane_model_alloc"},
    {"__pagelane_onchip_try_alloc", 1, "__pagelane_native_alloc", "__pagelane_model_try_alloc"},
    {"__pagelane_onchip_room", 0, "__pagelane_native_room", "__pagelane_model_room"},
    {"__pagelane_onchip_holds", 1, "__pagelane_native_holds", "__pagelane_model_holds"},
    {"__pagelane_onchip_free", 1, "__pagelane_native_free", "__pagelane_model_free"},
    {"__pagelane_page_load", 5, "__pagelane_native_load", "__pagelane_model_load"},
    {"__pagelane_page_store", 5, "__pagelane_native_store", "__pagelane_model_store"},
    {"__pagelane_page_wait", 1, NULL, "__pagelane_model_wait"},
    {"__pagelane_scm_alloc", 1, "__pagelane_native_alloc", "__pagelane_model_scm_alloc"},
    {"__pagelane_scm_free", 1, "__pagelane_native_free", "__pagelane_model_scm_free"},
    {"__pagelane_scm_load", 5, "__pagelane_native_load", "__pagelane_model_scm_load"},
    {"__pagelane_scm_store", 5, "__pagelane_native_store", "__pagelane_model_scm_store"},
    {"__pagelane_scm_wait", 1, NULL, "__pagelane_model_wait"},
};

static bool is_contiguous(const PageCall *kind, const Value *operands) {
  int64_t stride;
  return kind->operands == TRANSFER_OPERANDS && ir_constant(operands[STRIDE], &stride) && !stride;
}

// Emits what `kind` does, and gives its result. `operands` has room for one more.
static Value emit(Lowering *lowering, const PageCall *kind, Type result, Value *operands,
                  Value at) {
  Builder *b = lowering->b;
  build_before(b, at);
  if (lowering->machine->modelled) {
    operands[kind->operands] = lowering_where(lowering, at);
    return build_call(b, kind->model, result, operands, kind->operands + 1);
  }
  if (is_contiguous(kind, operands))
    return LLVMBuildMemCpy(b->llvm, operands[TO], 1, operands[FROM], 1, operands[SIZE]);
  return kind->native ? build_call(b, kind->native, result, operands, kind->operands) : NULL;
}

static void lower_call(Lowering *lowering, const PageCall *kind, Value call) {
  if ((int)LLVMGetNumArgOperands(call) != kind->operands) {
    report(REPORT_ERROR, "pagelane-lower", "Operands", call, "%s takes %d operands", kind->name,
           kind->operands);
    return;
  }
  Value operands[TRANSFER_OPERANDS + 1];
  for (int i = 0; i < kind->operands; i++)
    operands[i] = LLVMGetOperand(call, i);
  Value result = emit(lowering, kind, LLVMTypeOf(call), operands, call);
  if (result)
    notes_label_call(lowering->arena, result, notes_labels_of(lowering->arena, call));
  if (result && LLVMGetFirstUse(call))
    LLVMReplaceAllUsesWith(call, result);
  LLVMInstructionEraseFromParent(call);
}

// Gives `function` a body, for the uses that are not plain calls, such as taking its address.
static void define(Lowering *lowering, const PageCall *kind, Value function) {
  Builder *b = lowering->b;
  LLVMSetLinkage(function, LLVMInternalLinkage);
  build_at_end(b, LLVMAppendBasicBlockInContext(b->context, function, ""));
  Value end = LLVMBuildUnreachable(b->llvm), operands[TRANSFER_OPERANDS + 1];
  LLVMInstructionSetDebugLoc(end, NULL);
  LLVMGetParams(function, operands);
  Type type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  Value result = emit(lowering, kind, type, operands, end);
  LLVMBuildRet(b->llvm, type == b->void_type ? NULL : result);
  LLVMInstructionEraseFromParent(end);
}

bool lower_page_calls(Lowering *lowering) {
  bool found = false;
  LLVMModuleRef module = lowering->b->module;
  for (const PageCall *kind = page_calls; kind < page_calls + COUNT_OF(page_calls); kind++) {
    Value function = LLVMGetNamedFunction(module, kind->name);
    if (!function || !LLVMIsDeclaration(function))
      continue;
    found = true;
    Values calls = ir_calls_of(lowering->arena, module, kind->name);
    VEC_EACH (call, &calls)
      if (LLVMIsACallInst(*call))
        lower_call(lowering, kind, *call);
    if (!LLVMGetFirstUse(function))
      LLVMDeleteFunction(function);
    else if ((int)LLVMCountParams(function) == kind->operands)
      define(lowering, kind, function);
  }
  return found;
}
