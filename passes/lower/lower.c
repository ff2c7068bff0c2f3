// The last pass. Natively it only replaces the page intrinsics. For the model it also counts:
//
//   %x = load double, ptr %p       call @__pagelane_model_read(%p, 8, 1 operation, "a.c:7")
//   %y = fmul double %x, %x   =>   %x = load double, ptr %p
//   br label %next                 %y = fmul double %x, %x
//                                  operations += 2, flops += 1
//                                  br label %next
#include "passes/lower/lower.h"

#include "passes/lower/lowering.h"

// LLVM's vectorizers leave alone a function that has this attribute. It also changes how variadic
// functions are compiled, so a mark says where to take it off again.
static const char no_vectors[] = "noimplicitfloat", no_vectors_mark[] = "pagelane-scalar";

static Lowering lowering_create(PassContext *context) {
  return (Lowering){.machine = context->machine, .arena = context->arena, .b = context->builder};
}

static bool has_counted_body(Value function) {
  return !LLVMIsDeclaration(function) && !ir_has_attribute(function, "naked");
}

static void forbid_vectors(Value function) {
  if (ir_has_attribute(function, no_vectors))
    return;
  ir_add_attribute(function, no_vectors, 0);
  ir_set_text_attribute(function, no_vectors_mark, "");
}

static void allow_vectors(Arena *arena, Value function) {
  if (!ir_text_attribute(arena, function, no_vectors_mark))
    return;
  ir_remove_attribute(function, no_vectors);
  LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, no_vectors_mark,
                                   sizeof no_vectors_mark - 1);
}

bool lower_open_notes(PassContext *context) {
  if (context->machine->modelled)
    notes_open(context->module);
  return context->machine->modelled;
}

bool lower_prepare(PassContext *context) {
  Lowering lowering = lowering_create(context);
  if (!context->machine->modelled || startup_is_added(&lowering))
    return false;
  EACH_FUNCTION (function, context->module)
    if (has_counted_body(function)) {
      forbid_vectors(function);
      arrays_record(&lowering, function);
      sources_record(&lowering, function);
    }
  return true;
}

static void instrument(Lowering *lowering, Value function) {
  allow_vectors(lowering->arena, function);
  // What the optimizer proved about its effects no longer holds.
  ir_remove_attribute(function, "memory");
  ir_remove_attribute(function, "speculatable");
  instrument_counts(lowering, function);
  instrument_nests(lowering, function);
  instrument_labels(lowering, function);
}

bool lower_run(PassContext *context) {
  Lowering lowering = lowering_create(context);
  if (startup_is_added(&lowering))
    return false;
  bool has_pages = lower_page_calls(&lowering);
  if (!context->machine->modelled) {
    if (has_pages && !context->machine->ported)
      startup_mark_native(&lowering);
    return has_pages;
  }
  arrays_recall(&lowering);
  sources_recall(&lowering);
  EACH_FUNCTION (function, context->module)
    if (has_counted_body(function))
      instrument(&lowering, function);
  startup_add(&lowering);
  return true;
}
