#include "passes/ir/transfers.h"

// A function that only calls the intrinsic, since pagelane-lower lowers calls and not addresses.
static Value wrap_intrinsic(Arena *arena, Builder *b, const char *name, Type result,
                            Type *parameters, int count) {
  Value wrapper = LLVMAddFunction(b->module, arena_format(arena, "pagelane.window.%s", name),
                                  LLVMFunctionType(result, parameters, count, false));
  LLVMSetLinkage(wrapper, LLVMInternalLinkage);
  ir_add_attribute(wrapper, "nounwind", 0);
  build_at_end(b, LLVMAppendBasicBlockInContext(b->context, wrapper, ""));
  Value *arguments = ARENA_ARRAY(arena, Value, count + 1);
  LLVMGetParams(wrapper, arguments);
  Value call = build_call(b, arena_format(arena, "__pagelane_%s", name), result, arguments, count);
  LLVMBuildRet(b->llvm, result == b->void_type ? NULL : call);
  return wrapper;
}

Value transfers_of(Arena *arena, LLVMModuleRef module) {
  const char *name = "pagelane.window.transfers";
  Value table = LLVMGetNamedGlobal(module, name);
  if (table)
    return table;
  Builder builder = builder_create(module), *b = &builder;
  Type none = b->void_type, transfer[] = {b->pointer, b->pointer, b->size, b->size, b->size};
  Value entries[] = {wrap_intrinsic(arena, b, "page_load", none, transfer, COUNT_OF(transfer)),
                     wrap_intrinsic(arena, b, "page_store", none, transfer, COUNT_OF(transfer)),
                     wrap_intrinsic(arena, b, "page_wait", none, TYPES(b->pointer)),
                     wrap_intrinsic(arena, b, "onchip_free", none, TYPES(b->pointer)),
                     wrap_intrinsic(arena, b, "onchip_try_alloc", b->pointer, TYPES(b->size)),
                     wrap_intrinsic(arena, b, "onchip_room", b->size, NULL, 0),
                     wrap_intrinsic(arena, b, "onchip_holds", b->size, TYPES(b->pointer))};
  Value contents = LLVMConstArray2(b->pointer, entries, COUNT_OF(entries));
  builder_dispose(b);
  table = LLVMAddGlobal(module, LLVMTypeOf(contents), name);
  LLVMSetInitializer(table, contents);
  LLVMSetLinkage(table, LLVMInternalLinkage);
  LLVMSetGlobalConstant(table, true);
  return table;
}
