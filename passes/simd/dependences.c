// A simd loop promises less than a VP loop: an iteration may read what an earlier one wrote further
// up in the body, or safelen iterations ago. Vectors keep that order, but LLVM, which sees one
// iteration, may swap accesses that it can tell apart. So two accesses to one array are either
// shown never to meet in a step, or too obscure for LLVM too, or keep the loop from us.
#include "passes/ir/utilities.h"
#include "passes/simd/survey.h"
#include "passes/vectorize/body.h"
#include "passes/vectorize/folds.h"
#include "passes/vectorize/vector_abi.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MAX_ACCESSES = 1000 };

static const char shared_variable[] =
    "it writes a variable that all iterations share; declare that in the body, or name it in a "
    "private or reduction clause";
static const char dependent[] = "an iteration may touch an element that another writes; write the "
                                "results to an array of their own";

static bool is_shared_data(const Survey *s, Value object) {
  bool is_constant = LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object);
  return !is_constant && !LLVMIsAFunction(object) && !LLVMIsNull(object) &&
         !is_private_local(s->loop, object);
}

static void add_access(Survey *s, Value instruction, Value pointer, int64_t bytes, bool writes) {
  Values objects = underlying_objects(s->context->arena, pointer);
  VEC_EACH (object, &objects)
    if (is_shared_data(s, *object))
      VEC_PUSH(s->context->arena, &s->accesses,
               (Access){instruction, pointer, *object, bytes, writes});
}

static void add_call(Survey *s, Value call) {
  CallEffects effects = llvm_call_effects(call);
  int64_t bytes = 0;
  if (LLVMIsAMemIntrinsic(call))
    ir_constant(LLVMGetOperand(call, 2), &bytes);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (ir_is_kind(LLVMTypeOf(LLVMGetOperand(call, i)), LLVMPointerTypeKind))
      add_access(s, call, LLVMGetOperand(call, i), bytes,
                 LLVMIsAMemIntrinsic(call) ? !i : effects.writes_arguments);
}

static const char *collect_accesses(Survey *s) {
  EACH_LOOP_INSTRUCTION (instruction, s->loop) {
    bool is_dead_end = !ir_successor_count(*instruction_block);
    if (LLVMIsAInvokeInst(instruction))
      return "it calls a function that may throw; declare that noexcept";
    if (is_hint(instruction) || is_fold(instruction) || is_dead_end)
      continue;
    if (is_plain_access(instruction))
      add_access(
          s, instruction, accessed_pointer(instruction),
          (int64_t)LLVMStoreSizeOfType(s->context->builder->layout, accessed_type(instruction)),
          LLVMIsAStoreInst(instruction));
    else if (LLVMIsACallInst(instruction))
      add_call(s, instruction);
    else if (llvm_writes_memory(instruction))
      return "it has atomic or volatile accesses; use a reduction, or a loop of their own";
  }
  return s->accesses.count > MAX_ACCESSES ? "its body is too large; split it into several loops"
                                          : NULL;
}

static bool distance_of(const Survey *s, Value from, Value to, int64_t *distance) {
  return small_constant(formula_difference(s->evolution, formula_of(s->evolution, to),
                                           formula_of(s->evolution, from)),
                        distance);
}

typedef struct Spacing {
  int64_t distance, stride; // in bytes
} Spacing;

static bool measure(const Survey *s, Value first, Value second, int64_t unit, Spacing *spacing) {
  if (LLVMTypeOf(first) != LLVMTypeOf(second) || !stride_of(s, first, &spacing->stride) ||
      !distance_of(s, first, second, &spacing->distance))
    return false;
  return !__builtin_mul_overflow(spacing->distance, unit, &spacing->distance) &&
         !__builtin_mul_overflow(spacing->stride, unit, &spacing->stride);
}

static Value last_subscript(Value address) {
  Value index = LLVMGetOperand(address, LLVMGetNumOperands(address) - 1);
  return ir_opcode(index) == LLVMSExt || ir_opcode(index) == LLVMZExt ? LLVMGetOperand(index, 0)
                                                                      : index;
}

// The size of the elements, if the addresses differ only in the last subscript; else 0.
static int64_t common_element(const Survey *s, Value first, Value second) {
  if (!LLVMIsAGetElementPtrInst(first) || !LLVMIsAGetElementPtrInst(second) ||
      LLVMGetGEPSourceElementType(first) != LLVMGetGEPSourceElementType(second) ||
      LLVMGetNumOperands(first) != LLVMGetNumOperands(second))
    return 0;
  Type type = LLVMGetGEPSourceElementType(first);
  for (int i = 0; i < LLVMGetNumOperands(first) - 1; i++) {
    Value operand = LLVMGetOperand(first, i);
    if (operand != LLVMGetOperand(second, i) || map_get(&s->varying, operand) ||
        (i && !ir_is_kind(type, LLVMArrayTypeKind)))
      return 0;
    type = i ? LLVMGetElementType(type) : type;
  }
  return (int64_t)LLVMABISizeOfType(s->context->builder->layout, type);
}

// Subscripts that might wrap hide the spacing of addresses, but not their own.
static bool find_spacing(const Survey *s, Value first, Value second, Spacing *spacing) {
  int64_t unit = common_element(s, first, second);
  return measure(s, first, second, 1, spacing) ||
         (unit && measure(s, last_subscript(first), last_subscript(second), unit, spacing));
}

// Whether `second` overlaps `first` of another iteration, less than `limit` away.
static bool meet(const Access *first, const Access *second, Spacing spacing, int64_t limit) {
  int64_t stride = llabs(spacing.stride);
  int64_t low = spacing.distance - first->bytes, high = spacing.distance + second->bytes;
  int64_t nearest = low / stride + (low >= 0 || low % stride == 0);
  for (int64_t k = MAX(nearest, 1 - limit); k < limit && k * stride < high; k++)
    if (k)
      return true;
  return false;
}

static void visit(Survey *s, Map *reached, Block block) {
  if (block == s->loop->blocks.header || map_get(reached, block))
    return;
  map_put(s->context->arena, reached, block, block);
  for (int i = 0; i < ir_successor_count(block); i++)
    visit(s, reached, ir_successor(block, i));
}

static bool leads_to(Survey *s, const Access *from, const Access *to) {
  Block block = LLVMGetInstructionParent(from->instruction);
  Map *reached = map_get(&s->reach, block);
  if (!reached) {
    map_put(s->context->arena, &s->reach, block, reached = ARENA_NEW(s->context->arena, Map));
    visit(s, reached, block);
  }
  return map_get(reached, LLVMGetInstructionParent(to->instruction));
}

// The fixed array or scalar that an access stays in, such as a struct's member; 0 bytes if unknown.
static Access extent_of(const Survey *s, const Access *access) {
  Access extent = *access;
  while (
      !formula_is_invariant(s->evolution, formula_of(s->evolution, extent.pointer), s->natural)) {
    Value address = LLVMIsAGetElementPtrInst(extent.pointer);
    if (!address)
      return (Access){0};
    Type type = LLVMGetGEPSourceElementType(address);
    bool is_bounded = ir_is_kind(type, LLVMArrayTypeKind) && LLVMGetArrayLength2(type) > 1 &&
                      LLVMIsNull(LLVMGetOperand(address, 1));
    extent.pointer = LLVMGetOperand(address, 0);
    extent.bytes = is_bounded ? (int64_t)LLVMABISizeOfType(s->context->builder->layout, type) : 0;
  }
  return extent;
}

static bool lie_apart(const Survey *s, Access first, Access second) {
  int64_t distance;
  return first.bytes && second.bytes && distance_of(s, first.pointer, second.pointer, &distance) &&
         (distance >= first.bytes || -distance >= second.bytes);
}

static bool conflict(Survey *s, const Access *write, const Access *other) {
  if (lie_apart(s, extent_of(s, write), extent_of(s, other)))
    return false;
  bool advances = map_get(&s->advancing, write->pointer);
  Spacing spacing;
  if (write->bytes && other->bytes && find_spacing(s, write->pointer, other->pointer, &spacing)) {
    int64_t step = s->loop->safelen ? s->loop->safelen : MAX_WIDTH;
    return !spacing.stride || meet(write, other, spacing, step);
  }
  if (advances &&
      formula_of(s->evolution, write->pointer) == formula_of(s->evolution, other->pointer))
    return false;
  // Lanes may update one element, as in a histogram. And the sides of a branch run in any order.
  return (!advances && !other->writes) || !(leads_to(s, write, other) || leads_to(s, other, write));
}

static const char *write_obstacle(Survey *s, const Access *write) {
  bool is_copy = LLVMIsAAllocaInst(write->object) && !is_outer_local(s->loop, write->object);
  if (is_copy && marked_loop_body_has(&s->loop->blocks, write->object))
    return "it has an array of variable length; give the array a constant size";
  if (!is_copy && calls_declared_simd(s->context->arena, write->instruction))
    return NULL; // it promises that its lanes do not disturb each other
  if (!write->bytes && !map_get(&s->varying, write->pointer))
    return "a callee may write through a pointer that all iterations share; define the callee in "
           "this file, or declare it pure or simd";
  if (is_copy)
    return "it updates a clause's copy of an array or struct; use only one arithmetic or bitwise "
           "operator on it";
  if (!map_get(&s->varying, write->pointer))
    return shared_variable;
  VEC_EACH (other, &s->accesses)
    if (is_same_object(write->object, other->object) && conflict(s, write, other))
      return dependent;
  return NULL;
}

// Whether `read` can come after `write` within one iteration.
static bool follows(Survey *s, const Access *write, Value read) {
  Block block = LLVMGetInstructionParent(write->instruction);
  if (block != LLVMGetInstructionParent(read) ||
      evolution_loop_of(s->evolution, block) != s->natural)
    return leads_to(s, write, &(Access){.instruction = read});
  while (read && read != write->instruction)
    read = LLVMGetPreviousInstruction(read);
  return read;
}

static bool has_own_element(const Survey *s, const Access *write) {
  Formula start, step;
  int64_t stride;
  return formula_recurrence(formula_of(s->evolution, write->pointer), &start, &step) ==
             s->natural &&
         write->bytes && small_constant(step, &stride) && llabs(stride) >= write->bytes;
}

// Concurrent iterations may all write one element, if each reads it only after its own write. Lanes
// would read each other's.
static bool may_read_scratch(Survey *s, Value read) {
  Formula place = NULL;
  VEC_EACH (write, &s->accesses) {
    if (!write->writes || !follows(s, write, read) ||
        (is_plain_access(write->instruction) &&
         !evolution_may_touch(s->evolution, read, false, write->instruction, write->pointer)))
      continue;
    Formula own = formula_of(s->evolution, write->pointer);
    if (!has_own_element(s, write) || (place && place != own))
      return true;
    place = own;
  }
  return false;
}

static const char *concurrent_obstacle(Survey *s) {
  EACH_LOOP_INSTRUCTION (read, s->loop)
    if (llvm_reads_memory(read) && !is_fold(read) && !is_hint(read) && read != s->loop->marker &&
        may_read_scratch(s, read))
      return "iterations may use the same element in turn; declare such an array in a block within "
             "the loop, or use !$omp simd";
  return NULL;
}

const char *memory_obstacle(PassContext *context, Evolution *evolution, SimdLoop *loop) {
  Survey s = survey_create(context, evolution, loop);
  s.advancing = derived_from_counter(&s, true);
  const char *obstacle = collect_accesses(&s);
  VEC_EACH (access, &s.accesses)
    if (!obstacle && access->writes)
      obstacle = write_obstacle(&s, access);
  if (!obstacle && loop->is_concurrent)
    obstacle = concurrent_obstacle(&s);
  return obstacle;
}
