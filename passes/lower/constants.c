// The globals through which a program tells the runtime about its source.
#include "passes/lower/lowering.h"

#include <string.h>

Value lowering_text(Lowering *lowering, const char *text) {
  Value global = map_get_text(&lowering->texts, text);
  if (global)
    return global;
  global = ir_private_constant(
      lowering->b->module, "pagelane.text",
      LLVMConstStringInContext2(lowering->b->context, text, strlen(text), false));
  LLVMSetAlignment(global, 1);
  map_put_text(lowering->arena, &lowering->texts, text, global);
  return global;
}

Value lowering_variable(Lowering *lowering, const char *name, Type type) {
  Value variable = LLVMGetNamedGlobal(lowering->b->module, name);
  return variable ? variable : LLVMAddGlobal(lowering->b->module, type, name);
}

Value lowering_where(Lowering *lowering, Value instruction) {
  return lowering_text(lowering, ir_place(lowering->arena, instruction));
}

Value lowering_record(Lowering *lowering, const char *name, Value *fields, int count) {
  return ir_private_constant(lowering->b->module, name,
                             LLVMConstStructInContext(lowering->b->context, fields, count, false));
}

Value lowering_list(Lowering *lowering, const char *name, Values items) {
  Type pointer = lowering->b->pointer;
  VEC_PUSH(lowering->arena, &items, LLVMConstNull(pointer));
  return ir_private_constant(lowering->b->module, name,
                             LLVMConstArray2(pointer, items.items, items.count));
}
