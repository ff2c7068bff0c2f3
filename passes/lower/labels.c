// Tells the model the user's names for what a call of the runtime is about to make:
//
//   call @__pagelane_streams_open(%s) "pagelane-labels"="a\nb\n"
//   =>
//   store {"f.c:7", ["a", "b"]}, @__pagelane_model_labels
//   call @__pagelane_streams_open(%s)
//   store null, @__pagelane_model_labels
#include "passes/lower/lowering.h"

// Laid out as the runtime's Labels.
static Value describe(Lowering *lowering, Value call, const Texts *names) {
  Values texts = {0};
  VEC_EACH (name, names)
    VEC_PUSH(lowering->arena, &texts, lowering_text(lowering, *name));
  return lowering_record(
      lowering, "pagelane.labels",
      VALUES(lowering_where(lowering, call), lowering_list(lowering, "pagelane.names", texts)));
}

void instrument_labels(Lowering *lowering, Value function) {
  Builder *b = lowering->b;
  EACH_FUNCTION_INSTRUCTION (call, function) {
    Texts names = LLVMIsACallInst(call) ? notes_labels_of(lowering->arena, call) : (Texts){0};
    if (!names.count || LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail)
      continue;
    Value labels = lowering_variable(lowering, "__pagelane_model_labels", b->pointer);
    build_before(b, call);
    LLVMBuildStore(b->llvm, describe(lowering, call, &names), labels);
    build_before(b, LLVMGetNextInstruction(call));
    LLVMBuildStore(b->llvm, LLVMConstNull(b->pointer), labels);
  }
}
