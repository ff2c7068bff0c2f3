// Connects a file to the model: a constructor announces its machine, and main moves to the model's
// stack.
#include "passes/lower/lowering.h"

#include <string.h>

static const char constructor_name[] = "pagelane.register";
enum { BEFORE_OTHER_CONSTRUCTORS = 1 };

static const char *source_name(Lowering *lowering) {
  size_t length;
  const char *name = LLVMGetSourceFileName(lowering->b->module, &length);
  return arena_copy_text(lowering->arena, name, length);
}

static Value begin_function(Builder *b, const char *name, Type result, Type *parameters,
                            int count) {
  Value function =
      LLVMAddFunction(b->module, name, LLVMFunctionType(result, parameters, count, false));
  build_at_end(b, LLVMAppendBasicBlockInContext(b->context, function, ""));
  LLVMSetCurrentDebugLocation2(b->llvm, NULL);
  return function;
}

static void append_constructor(Lowering *lowering, Value function) {
  static const char list_name[] = "llvm.global_ctors";
  Builder *b = lowering->b;
  Values entries = {0};
  Value list = LLVMGetNamedGlobal(b->module, list_name);
  if (list) {
    for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMGlobalGetValueType(list)); i++)
      VEC_PUSH(lowering->arena, &entries, LLVMGetAggregateElement(LLVMGetInitializer(list), i));
    LLVMDeleteGlobal(list);
  }
  Value fields[] = {ir_int(b->i32, BEFORE_OTHER_CONSTRUCTORS), function, LLVMConstNull(b->pointer)};
  Value entry = LLVMConstStructInContext(b->context, fields, COUNT_OF(fields), false);
  VEC_PUSH(lowering->arena, &entries, entry);
  Value initializer = LLVMConstArray2(LLVMTypeOf(entry), entries.items, entries.count);
  list = LLVMAddGlobal(b->module, LLVMTypeOf(initializer), list_name);
  LLVMSetLinkage(list, LLVMAppendingLinkage);
  LLVMSetInitializer(list, initializer);
}

// As a machine file, which names every figure.
static Value describe_machine(Lowering *lowering) {
  char text[4096] = {0};
  FILE *out = fmemopen(text, sizeof text - 1, "w");
  if (out) {
    machine_print(out, lowering->machine);
    (void)fclose(out);
  }
  return lowering_text(lowering, arena_format(lowering->arena, "%s", text));
}

static void register_machine(Lowering *lowering) {
  Builder *b = lowering->b;
  Value machine =
      ir_private_constant(lowering->b->module, "pagelane.machine",
                          LLVMConstStringInContext2(b->context, (const char *)lowering->machine,
                                                    sizeof(Machine), true));
  LLVMSetAlignment(machine, _Alignof(Machine));
  Value constructor = begin_function(b, constructor_name, b->void_type, NULL, 0);
  LLVMSetLinkage(constructor, LLVMInternalLinkage);
  build_call(b, "__pagelane_model_register", b->void_type,
             VALUES(machine, lowering_text(lowering, source_name(lowering))));
  build_call(b, "__pagelane_model_describe", b->void_type, VALUES(describe_machine(lowering)));
  LLVMBuildRetVoid(b->llvm);
  append_constructor(lowering, constructor);
}

static void wrap_main(Builder *b) {
  static const char new_name[] = "main.modelled";
  Value program = LLVMGetNamedFunction(b->module, "main");
  if (!program || LLVMIsDeclaration(program) || LLVMGetLinkage(program) != LLVMExternalLinkage)
    return;
  LLVMSetValueName2(program, new_name, strlen(new_name));
  LLVMSetLinkage(program, LLVMInternalLinkage);
  Value wrapper = begin_function(b, "main", b->i32, TYPES(b->i32, b->pointer));
  build_call(b, "__pagelane_model_main", b->void_type,
             VALUES(program, LLVMGetParam(wrapper, 0), LLVMGetParam(wrapper, 1)));
  LLVMBuildUnreachable(b->llvm);
}

bool startup_is_added(Lowering *lowering) {
  return LLVMGetNamedFunction(lowering->b->module, constructor_name);
}

void startup_add(Lowering *lowering) {
  register_machine(lowering);
  wrap_main(lowering->b);
}

// Lets the model warn when a native file is linked into a modelled program.
void startup_mark_native(Lowering *lowering) {
  static const char mark_name[] = "__pagelane_native_file";
  if (LLVMGetNamedGlobal(lowering->b->module, mark_name))
    return;
  const char *file = basename(source_name(lowering));
  Value mark = ir_private_constant(
      lowering->b->module, mark_name,
      LLVMConstStringInContext2(lowering->b->context, file, strlen(file), false));
  LLVMSetLinkage(mark, LLVMWeakAnyLinkage);
  LLVMSetVisibility(mark, LLVMHiddenVisibility);
}
