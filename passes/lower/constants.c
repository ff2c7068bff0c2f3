// The globals through which a program tells the runtime about its source.
#include "passes/lower/lowering.h"

#include <string.h>

Value lowering_private_global(Lowering *lowering, const char *name, Value initializer) {
  Value global = LLVMAddGlobal(lowering->b->module, LLVMTypeOf(initializer), name);
  LLVMSetInitializer(global, initializer);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, true);
  return global;
}

Value lowering_text(Lowering *lowering, const char *text) {
  Value global = map_get_text(&lowering->texts, text);
  if (global)
    return global;
  global = lowering_private_global(
      lowering, "pagelane.text",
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
