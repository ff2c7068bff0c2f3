// Counts a function's operations and accesses. Operations pile up at compile time, and are handed
// to the model before anything that can read its clock: an access, a call, or the end of a block.
#include "passes/lower/lowering.h"

#include "passes/uvp/uvp.h"

#include <string.h>

typedef struct Step {
  Value instruction;
  int operations, flops;
} Step;

typedef struct Counter {
  Lowering *lowering;
  Builder *b;
  int64_t operations, flops; // not yet handed over
} Counter;

static void hand_over(Counter *counter, const char *name, int64_t *pending) {
  Builder *b = counter->b;
  if (!*pending)
    return;
  Value total = lowering_variable(counter->lowering, name, b->i64);
  Value before = LLVMBuildLoad2(b->llvm, b->i64, total, "");
  LLVMBuildStore(b->llvm, build_add(b, before, ir_int(b->i64, *pending)), total);
  *pending = 0;
}

static void settle(Counter *counter) {
  hand_over(counter, "__pagelane_model_operations", &counter->operations);
  hand_over(counter, "__pagelane_model_flops", &counter->flops);
}

static bool is_plain_pointer(Builder *b, Value address) {
  return LLVMTypeOf(address) == b->pointer;
}

static Value size_of(Builder *b, Type type) {
  return ir_int(b->size, (int64_t)LLVMStoreSizeOfType(b->layout, type));
}

static void emit_access(Counter *counter, Value at, bool write, Value address, Value size) {
  Builder *b = counter->b;
  if (!is_plain_pointer(b, address))
    return;
  build_call(b, write ? "__pagelane_model_write" : "__pagelane_model_read", b->void_type,
             VALUES(address, size, ir_int(b->i64, counter->operations),
                    lowering_where(counter->lowering, at)));
  counter->operations = 0;
}

static void count_access(Counter *counter, Value access) {
  bool write = !LLVMIsALoadInst(access);
  Type type = LLVMTypeOf(write ? LLVMGetOperand(access, !LLVMIsAStoreInst(access)) : access);
  if (!ir_is_kind(type, LLVMScalableVectorTypeKind))
    emit_access(counter, access, write, access_address(access), size_of(counter->b, type));
}

// Each lane is an access, of no bytes if it is masked off.
static void count_lanes(Counter *counter, Value call, bool write) {
  Builder *b = counter->b;
  Type vector = LLVMTypeOf(write ? LLVMGetOperand(call, 0) : call);
  if (!ir_is_kind(vector, LLVMVectorTypeKind))
    return;
  Value base = LLVMGetOperand(call, write), mask = LLVMGetOperand(call, write + 1);
  Value size = size_of(b, LLVMGetElementType(vector));
  for (unsigned i = 0; i < LLVMGetVectorSize(vector); i++) {
    Value lane = ir_int(b->size, i);
    Value address = ir_is_kind(LLVMTypeOf(base), LLVMVectorTypeKind)
                        ? LLVMBuildExtractElement(b->llvm, base, lane, "")
                        : build_offset(b, base, build_mul(b, lane, size));
    Value active = LLVMBuildExtractElement(b->llvm, mask, lane, "");
    emit_access(counter, call, write,
                build_select(b, active, address, LLVMConstNull(LLVMTypeOf(address))),
                build_select(b, active, size, ir_int(b->size, 0)));
  }
}

// With -fno-builtin or _FORTIFY_SOURCE, these stay calls of the C library.
static bool calls_library(Value call, const char *name, const char *fortified) {
  return (ir_calls(call, name) || ir_calls(call, fortified)) &&
         LLVMIsDeclaration(ir_callee(call)) && LLVMGetNumArgOperands(call) >= 3 &&
         ir_is_kind(LLVMTypeOf(LLVMGetOperand(call, 2)), LLVMIntegerTypeKind);
}

static bool is_copy(Value call) {
  return LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call) ||
         calls_library(call, "memcpy", "__memcpy_chk") ||
         calls_library(call, "memmove", "__memmove_chk");
}

static bool is_fill(Value call) {
  return LLVMIsAMemSetInst(call) || calls_library(call, "memset", "__memset_chk");
}

static void count_bulk(Counter *counter, Value call) {
  Builder *b = counter->b;
  Value to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
  if (!is_plain_pointer(b, to))
    return;
  settle(counter);
  Value size = LLVMBuildIntCast2(b->llvm, LLVMGetOperand(call, 2), b->size, false, "");
  Value where = lowering_where(counter->lowering, call);
  if (is_fill(call))
    build_call(b, "__pagelane_model_fill", b->void_type, VALUES(to, size, where));
  else if (is_plain_pointer(b, from))
    build_call(b, "__pagelane_model_copy", b->void_type, VALUES(to, from, size, where));
}

// The model executes the instruction, and needs the time and the line for that.
static void count_issue(Counter *counter, Value call) {
  settle(counter);
  Value issue =
      build_call(counter->b, "__pagelane_model_issue", counter->b->i64,
                 VALUES(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2),
                        lowering_where(counter->lowering, call)));
  ir_replace(call, issue);
}

static void count_call(Counter *counter, Value call) {
  if (is_copy(call) || is_fill(call))
    count_bulk(counter, call);
  else if (ir_is_intrinsic(call, "llvm.masked.load") || ir_is_intrinsic(call, "llvm.masked.gather"))
    count_lanes(counter, call, false);
  else if (ir_is_intrinsic(call, "llvm.masked.store") ||
           ir_is_intrinsic(call, "llvm.masked.scatter"))
    count_lanes(counter, call, true);
  else if (ir_calls(call, "pthread_create") || ir_calls(call, "thrd_create"))
    build_call(counter->b, "__pagelane_model_thread", counter->b->void_type,
               VALUES(lowering_where(counter->lowering, call)));
  else if (!LLVMIsAIntrinsicInst(call))
    settle(counter);
}

// Says whether code may still be added to the block: nothing may follow a call that must be last.
static bool count_step(Counter *counter, Step step) {
  Value instruction = step.instruction;
  bool must_be_last =
      LLVMIsACallInst(instruction) && LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail;
  counter->operations += step.operations;
  counter->flops += step.flops;
  build_before(counter->b, instruction);
  if (ir_calls(instruction, UVP_ISSUE)) {
    count_issue(counter, instruction);
    return true;
  }
  if (access_address(instruction))
    count_access(counter, instruction);
  else if (ir_is_call(instruction))
    count_call(counter, instruction);
  if (must_be_last || LLVMIsATerminatorInst(instruction))
    settle(counter);
  return !must_be_last;
}

// Costs depend on an instruction's users, so all are found before any code is added.
void instrument_counts(Lowering *lowering, Value function) {
  VEC(Step) steps = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    VEC_PUSH(lowering->arena, &steps,
             (Step){instruction, cost_cycles(&lowering->machine->figures, instruction),
                    cost_flops(instruction)});
  Counter counter = {.lowering = lowering, .b = lowering->b};
  Block closed = NULL;
  VEC_EACH (step, &steps) {
    Block block = LLVMGetInstructionParent(step->instruction);
    if (block != closed && !count_step(&counter, *step))
      closed = block;
  }
}
