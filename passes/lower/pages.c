// Turns the page intrinsics and the functions of <scm.h> into calls of the runtime. Natively a
// transfer is a copy that is complete at once, so a wait is nothing.
#include "passes/lower/lowering.h"

#include "passes/ir/report.h"

#include <llvm-c/DebugInfo.h>

enum { TO, FROM, SIZE, BLOCK, STRIDE, TRANSFER_OPERANDS };

typedef struct PageCall {
  const char *name;
  int operands;
  const char *native, *model, *port; // the runtime's functions, after __pagelane_native_ and so on
} PageCall;

static const PageCall page_calls[] = {
    {"__pagelane_onchip_alloc", 1, "alloc", "alloc", "alloc"},
    {"__pagelane_onchip_try_alloc", 1, "alloc", "try_alloc", "try_alloc"},
    {"__pagelane_onchip_room", 0, "room", "room", "room"},
    {"__pagelane_onchip_holds", 1, "holds", "holds", "holds"},
    {"__pagelane_onchip_free", 1, "free", "free", "free"},
    {"__pagelane_page_load", 5, "load", "load", "load"},
    {"__pagelane_page_store", 5, "store", "store", "store"},
    {"__pagelane_page_wait", 1, NULL, "wait", "wait"},
    {"__pagelane_scm_alloc", 1, "scm_alloc", "scm_alloc", "scm_alloc"},
    {"__pagelane_scm_free", 1, "free", "scm_free", "scm_free"},
    {"__pagelane_scm_load", 5, "load", "scm_load", "load"},
    {"__pagelane_scm_store", 5, "store", "scm_store", "store"},
    {"__pagelane_scm_wait", 1, NULL, "wait", "wait"},
};

// The module's Settings; see runtime/port/calls.h.
static Value port_settings(Lowering *lowering) {
  static const char name[] = "pagelane.port";
  Builder *b = lowering->b;
  Value settings = LLVMGetNamedGlobal(b->module, name);
  if (settings)
    return settings;
  const Machine *machine = lowering->machine;
  Value holder = machine->port.hold ? lowering_variable(lowering, "__pagelane_port_holder", b->i8)
                                    : LLVMConstNull(b->pointer);
  return ir_private_constant(
      b->module, name,
      LLVMConstStructInContext(b->context,
                               VALUES(ir_int(b->size, machine->figures.onchip.size),
                                      ir_int(b->size, machine->figures.onchip.page), holder),
                               false));
}

static bool is_contiguous(const PageCall *kind, const Value *operands) {
  int64_t stride;
  return kind->operands == TRANSFER_OPERANDS && ir_constant(operands[STRIDE], &stride) && !stride;
}

// Emits what `kind` does, and gives its result. `operands` has room for one more.
static Value emit(Lowering *lowering, const PageCall *kind, Type result, Value *operands,
                  Value at) {
  Builder *b = lowering->b;
  build_before(b, at);
  const Machine *machine = lowering->machine;
  const char *name = machine->modelled ? kind->model : machine->ported ? kind->port : kind->native;
  int count = kind->operands;
  if (machine->modelled || machine->ported)
    operands[count++] = machine->ported ? port_settings(lowering) : lowering_where(lowering, at);
  else if (is_contiguous(kind, operands))
    return LLVMBuildMemCpy(b->llvm, operands[TO], 1, operands[FROM], 1, operands[SIZE]);
  if (!name)
    return NULL;
  name = arena_format(lowering->arena, "__pagelane_%s_%s", machine_runs(machine), name);
  return build_call(b, name, result, operands, count);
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
