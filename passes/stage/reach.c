// Which windows an instruction can touch.
//
// Only distinct objects count as apart. `restrict` and types do not: they speak of the elements
// that the program touches, while a window is written back whole, its neighbours' elements
// included.
#include "passes/ir/utilities.h"
#include "passes/stage/staging.h"
#include "passes/vectorize/outline.h"

#include <fnmatch.h>

void reach_find_objects(Staging *staging, StagedWindow *window) {
  VEC_EACH (marker, &window->region->markers)
    if (region_has(window->region, *marker, KIND_TRANSFER_IN))
      llvm_add_underlying_objects(staging->context->arena, &window->objects,
                                  LLVMGetOperand(*marker, LOAD_ARRAY));
}

static bool is_local(Value object) {
  return LLVMIsAAllocaInst(object) || llvm_is_allocation(object);
}
static bool is_identified(Value object) {
  return is_local(object) || LLVMIsAGlobalVariable(object);
}

// Whether only this function's own pointers lead to `object`.
static bool is_private(Staging *staging, Value object) {
  static bool answers[] = {false, true};
  if (!is_local(object))
    return false;
  if (!map_get(&staging->captured, object))
    map_put(staging->context->arena, &staging->captured, object,
            &answers[llvm_may_be_captured(object)]);
  return !*(bool *)map_get(&staging->captured, object);
}

static bool is_call(Value value) { return ir_is_call(value) || LLVMIsACallBrInst(value); }

static bool is_constant(Value object) {
  return LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object);
}

// A call may hand back a pointer into its argument without capturing it.
static bool excludes(Staging *staging, Value object, Value other) {
  return (is_identified(object) && is_identified(other)) ||
         (is_local(object) && LLVMIsAArgument(other)) ||
         (is_private(staging, object) && !is_call(other));
}

static WindowSet windows_behind(Staging *staging, Value pointer, WindowSet windows) {
  Values objects = underlying_objects(staging->context->arena, pointer);
  WindowSet found = 0;
  EACH_STAGED (window, staging)
    VEC_EACH (own, &window->objects)
      VEC_EACH (object, &objects)
        if (*object == *own || !(excludes(staging, *object, *own) ||
                                 excludes(staging, *own, *object) || is_constant(*object)))
          found |= window_bit(staging, window);
  return found & windows;
}

static WindowSet windows_where(Staging *staging, bool (*holds)(Staging *, Value)) {
  WindowSet found = 0;
  EACH_STAGED (window, staging)
    VEC_EACH (object, &window->objects)
      if (holds(staging, *object))
        found |= window_bit(staging, window);
  return found;
}

static bool is_changeable(Staging *staging, Value object) {
  (void)staging;
  return !is_constant(object);
}

static bool is_public(Staging *staging, Value object) { return !is_private(staging, object); }

static WindowSet windows_behind_operands(Staging *staging, Value instruction, int count,
                                         WindowSet windows) {
  WindowSet found = 0;
  for (int i = 0; i < count; i++) {
    Value operand = LLVMGetOperand(instruction, i);
    Type type = LLVMTypeOf(operand);
    if (ir_is_kind(type, LLVMPointerTypeKind))
      found |= windows_behind(staging, operand, windows);
    else if ((ir_is_kind(type, LLVMVectorTypeKind) ||
              ir_is_kind(type, LLVMScalableVectorTypeKind)) &&
             ir_is_kind(LLVMGetElementType(type), LLVMPointerTypeKind))
      found = windows;
  }
  return found;
}

static Intruder examine_call(Staging *staging, Value call, WindowSet windows) {
  if (ir_is_intrinsic(call, "llvm.stackrestore"))
    return (Intruder){call, windows, INTRUSION_FREE};
  CallEffects effects = llvm_call_effects(call);
  WindowSet found = 0;
  if (effects.reads_arguments || effects.writes_arguments)
    found |= windows_behind_operands(staging, call, (int)LLVMGetNumArgOperands(call), windows);
  bool writes = (found && effects.writes_arguments) || effects.writes_others;
  if (effects.reads_others || effects.writes_others)
    found |= windows & windows_where(staging, is_public);
  bool frees = effects.may_free || ir_is_intrinsic(call, "llvm.lifetime.end");
  return (Intruder){call, found,
                    !writes ? INTRUSION_READ
                    : frees ? INTRUSION_FREE
                            : INTRUSION_WRITE};
}

static void add_access(Staging *staging, Access access, Accesses *accesses) {
  access.windows =
      windows_behind(staging, LLVMGetOperand(access.instruction, access.operand), access.windows);
  if (access.windows)
    VEC_PUSH(staging->context->arena, accesses, access);
}

static bool is_ordinary_pointer(Value instruction, int operand) {
  return !LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, operand)));
}

static bool add_load_or_store(Staging *staging, Value at, WindowSet windows, Accesses *accesses) {
  bool writes = LLVMIsAStoreInst(at);
  if (!writes && !LLVMIsALoadInst(at))
    return false;
  Builder *b = staging->context->builder;
  Type type = LLVMTypeOf(writes ? LLVMGetOperand(at, 0) : at);
  if (LLVMGetVolatile(at) || LLVMGetOrdering(at) != LLVMAtomicOrderingNotAtomic ||
      ir_is_kind(type, LLVMScalableVectorTypeKind) || !is_ordinary_pointer(at, writes))
    return false;
  Value size = ir_int(b->size, (int64_t)LLVMStoreSizeOfType(b->layout, type));
  add_access(staging, (Access){at, size, writes, writes, windows}, accesses);
  return true;
}

static bool add_copy_or_fill(Staging *staging, Value at, WindowSet windows, Accesses *accesses) {
  enum { DESTINATION, SOURCE, LENGTH, IS_VOLATILE };
  bool copies = ir_is_intrinsic(at, "llvm.memcpy") || ir_is_intrinsic(at, "llvm.memmove");
  if ((!copies && !ir_is_intrinsic(at, "llvm.memset")) ||
      !LLVMIsNull(LLVMGetOperand(at, IS_VOLATILE)) || !is_ordinary_pointer(at, DESTINATION) ||
      (copies && !is_ordinary_pointer(at, SOURCE)))
    return false;
  Value size = LLVMGetOperand(at, LENGTH);
  add_access(staging, (Access){at, size, DESTINATION, true, windows}, accesses);
  if (copies)
    add_access(staging, (Access){at, size, SOURCE, false, windows}, accesses);
  return true;
}

// Complex products and quotients become calls, such as __muldc3, that carry no attributes.
static bool is_complex_arithmetic(Value callee) {
  return callee && LLVMIsDeclaration(callee) &&
         !ir_is_kind(LLVMGetReturnType(LLVMGlobalGetValueType(callee)), LLVMVoidTypeKind) &&
         (!fnmatch("__mul?c3", ir_name(callee), 0) || !fnmatch("__div?c3", ir_name(callee), 0));
}

static bool is_harmless(Value instruction) {
  Value callee = ir_callee(instruction);
  return (!llvm_reads_memory(instruction) && !llvm_writes_memory(instruction) && !callee) ||
         marker_kind(instruction) || is_complex_arithmetic(callee) ||
         ir_is_intrinsic(instruction, "llvm.lifetime.start") ||
         ir_is_intrinsic(instruction, "llvm.stacksave") ||
         ir_is_intrinsic(instruction, "llvm.prefetch");
}

Intruder reach_examine(Staging *staging, Value instruction, WindowSet windows, Accesses *accesses) {
  if (!windows || is_harmless(instruction) ||
      add_load_or_store(staging, instruction, windows, accesses) ||
      add_copy_or_fill(staging, instruction, windows, accesses))
    return (Intruder){0};
  windows &= windows_where(staging, is_changeable);
  if (is_call(instruction))
    return examine_call(staging, instruction, windows);
  WindowSet found =
      windows_behind_operands(staging, instruction, LLVMGetNumOperands(instruction), windows);
  // Fences and atomics hand memory to other threads, and va_arg reads more than its operand.
  bool is_volatile = (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
                     LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
  if (!is_volatile)
    found |= windows & windows_where(staging, is_public);
  return (Intruder){instruction, found, is_volatile ? INTRUSION_WRITE : INTRUSION_FREE};
}

bool runs_in_lanes(Value function) {
  Value index = LLVMGetNamedFunction(LLVMGetGlobalParent(function), VP_INDEX);
  if (index)
    EACH_USE (use, index)
      if (ir_function_of(LLVMGetUser(use)) == function)
        return true;
  return false;
}
