// A function is confined if it changes only its own variables and what its arguments point to, and
// else at most prints. Each such function gets a __dpc_voucher, which holds if those of all its
// callees do. References to other files' vouchers are weak, so the link gives the answer:
//
//   double f(double x) { return g(x); }   ->   __dpc_voucher_f = {0, 1, {&__dpc_voucher_g}}
#include "passes/dpc/confined.h"

#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"
#include "passes/nest/nest.h"

#include <string.h>

static const char *const only_reading[] = {
    "__assert_fail", "__fprintf_chk", "__printf_chk", "abort",   "calloc", "dpc_node", "dpc_nodes",
    "exit",          "fflush",        "fprintf",      "fputc",   "fputs",  "fwrite",   "malloc",
    "perror",        "printf",        "putc",         "putchar", "puts",   "vfprintf", "vprintf"};
static const char *const writing_first[] = {"free", "snprintf", "sprintf", "strcat", "strcpy"};

static bool calls_library(Value call, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (LLVMIsDeclaration(ir_callee(call)) && !strcmp(ir_name(ir_callee(call)), names[i]))
      return true;
  return false;
}

static bool may_change(Arena *arena, Value operand) {
  if (!ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind))
    return true;
  Values objects = underlying_objects(arena, operand);
  VEC_EACH (object, &objects)
    if (!LLVMIsAAllocaInst(*object) && !LLVMIsAArgument(*object) && !LLVMIsNull(*object) &&
        !llvm_is_allocation(*object) &&
        !(LLVMIsAGlobalVariable(*object) && LLVMIsGlobalConstant(*object)))
      return false;
  return true;
}

// Adds to `callees` if the answer depends on another function's.
static bool is_confined(Arena *arena, Value instruction, Values *callees) {
  if (LLVMIsALoadInst(instruction) || !llvm_writes_memory(instruction))
    return true;
  if (LLVMIsAStoreInst(instruction))
    return may_change(arena, LLVMGetOperand(instruction, 1));
  if (!ir_callee(instruction))
    return false;
  if (calls_libm(instruction) || calls_library(instruction, only_reading, COUNT_OF(only_reading)))
    return true;
  if (LLVMIsAMemIntrinsic(instruction) ||
      calls_library(instruction, writing_first, COUNT_OF(writing_first)))
    return may_change(arena, LLVMGetOperand(instruction, 0));
  for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
    if (!may_change(arena, LLVMGetOperand(instruction, i)))
      return false;
  if (!is_hint(instruction) && !call_is_contained(instruction))
    VEC_PUSH(arena, callees, ir_callee(instruction));
  return true;
}

// Judges a copy, whose pointers have left memory.
static bool find_callees(PassContext *context, Value function, Values *callees) {
  Value copy = llvm_clone_function(function);
  ir_remove_attribute(copy, "optnone");
  llvm_run_passes(context->host, copy, "sroa<modify-cfg>");
  bool confined = true;
  EACH_FUNCTION_INSTRUCTION (instruction, copy)
    confined = confined && is_confined(context->arena, instruction, callees);
  llvm_delete_function(context->host, copy);
  return confined;
}

static const char *voucher_name(Arena *arena, Value function) {
  return arena_format(arena, "__dpc_voucher_%s", ir_name(function));
}

static Value refer_to_voucher(PassContext *context, Value function) {
  const char *name = voucher_name(context->arena, function);
  Value voucher = LLVMGetNamedGlobal(context->module, name);
  if (!voucher) {
    voucher = LLVMAddGlobal(context->module, context->builder->i8, name);
    LLVMSetLinkage(voucher, LLVMExternalWeakLinkage);
  }
  return voucher;
}

// NULL gives a voucher that never holds.
static void define_voucher(PassContext *context, Value function, const Values *callees) {
  Builder *b = context->builder;
  Values fields = {0};
  VEC_PUSH(context->arena, &fields, ir_int(b->size, 0));
  VEC_PUSH(context->arena, &fields, ir_int(b->size, callees ? callees->count : 1));
  if (!callees)
    VEC_PUSH(context->arena, &fields, LLVMConstNull(b->pointer));
  for (int i = 0; callees && i < callees->count; i++)
    VEC_PUSH(context->arena, &fields, refer_to_voucher(context, callees->items[i]));
  Value contents = LLVMConstStructInContext(b->context, fields.items, fields.count, false);
  Value reference = refer_to_voucher(context, function);
  Value voucher = LLVMAddGlobal(context->module, LLVMTypeOf(contents), "");
  LLVMSetInitializer(voucher, contents);
  LLVMSetSection(voucher, "dpc_vouchers"); // so that the program's data lie as they did
  if (LLVMGetLinkage(function) == LLVMExternalLinkage)
    LLVMSetVisibility(voucher, LLVMGetVisibility(function));
  else
    LLVMSetLinkage(voucher, LLVMInternalLinkage);
  LLVMReplaceAllUsesWith(reference, voucher);
  LLVMDeleteGlobal(reference);
  const char *name = voucher_name(context->arena, function);
  LLVMSetValueName2(voucher, name, strlen(name));
}

bool dpc_vouch_for_functions(PassContext *context) {
  if (!machine_has_nodes(context->machine, context->options))
    return false;
  bool changed = false;
  EACH_FUNCTION (function, context->module) {
    if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMWeakAnyLinkage)
      continue;
    Values callees = {0};
    define_voucher(context, function, find_callees(context, function, &callees) ? &callees : NULL);
    changed = true;
  }
  return changed;
}
