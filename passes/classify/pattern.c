// Reads patterns and reuse off the scalar evolution of an address: {{a,+,row}<i>,+,8}<j> moves by 8
// bytes in the loop j and by a row in the loop i.
#include "passes/classify/pattern.h"

#include "passes/ir/utilities.h"

#include <stdlib.h>

// Whether `value` can differ between iterations of `loop` while its inner loops are at the same
// iteration. Unlike scalar evolution, this looks through loads.
static bool follows(const Survey *survey, Map *seen, Value value, FlowLoop *loop) {
  if (!loop_defines(loop, value) || map_get(seen, value))
    return false;
  map_put(survey->arena, seen, value, value);
  Block block = LLVMGetInstructionParent(value);
  bool is_inner_header = block != loop_header(loop) &&
                         block == loop_header(evolution_loop_of(survey->evolution, block));
  if (LLVMIsAPHINode(value)    ? !is_inner_header
      : LLVMIsALoadInst(value) ? map_get(&survey->changing, value) != NULL
                               : llvm_reads_memory(value) || llvm_has_side_effects(value))
    return true;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (follows(survey, seen, LLVMGetOperand(value, i), loop))
      return true;
  return false;
}

static bool moves(const Survey *survey, const Use *use, FlowLoop *loop) {
  Formula address = formula_of(survey->evolution, use->address);
  return !formula_is_invariant(survey->evolution, address, loop) &&
         follows(survey, &(Map){0}, use->address, loop);
}

// NULL unless `loop` moves the address by an invariant step.
static Formula step_in(const Survey *survey, const Use *use, FlowLoop *loop) {
  Formula formula = formula_without_wrapping(survey->evolution,
                                             formula_of(survey->evolution, use->address)),
          start, step;
  for (FlowLoop *found; (found = formula_recurrence(formula, &start, &step)); formula = start)
    if (found == loop)
      return step;
  return NULL;
}

// The element of `p[i].x` is a whole record.
static int64_t element_bytes(const Survey *survey, const Use *use) {
  Value element = ir_strip_constant_offsets(use->address);
  Type type = LLVMIsAGetElementPtrInst(element) ? LLVMGetGEPSourceElementType(element) : NULL;
  if (LLVMIsAPHINode(element) && element != use->address && LLVMGetNumOperands(use->address) > 2)
    type = LLVMGetGEPSourceElementType(use->address);
  while (type && ir_is_kind(type, LLVMArrayTypeKind))
    type = LLVMGetElementType(type);
  if (!type || !ir_is_kind(type, LLVMStructTypeKind))
    type = accessed_type(use->access);
  return ir_is_kind(type, LLVMScalableVectorTypeKind)
             ? 0
             : (int64_t)LLVMABISizeOfType(survey->layout, type);
}

FlowLoop *use_moving_loop(const Survey *survey, const Use *use) {
  FlowLoop *loop = use->loop;
  while (loop && !moves(survey, use, loop))
    loop = loop_parent(loop);
  return loop;
}

Pattern use_pattern(const Survey *survey, const Use *use) {
  FlowLoop *loop = use_moving_loop(survey, use);
  if (!loop)
    return PATTERN_STILL;
  Formula step = step_in(survey, use, loop);
  int64_t bytes;
  if (!step)
    return PATTERN_IRREGULAR;
  return formula_is_number(step, &bytes) && llabs(bytes) == element_bytes(survey, use)
             ? PATTERN_STREAM
             : PATTERN_STRIDE;
}

// Whether `loop` takes the use over `distance` in a whole number of iterations. A loop of unknown
// length is trusted with `trusted` of them.
static bool covers(const Survey *survey, const Use *use, FlowLoop *loop, Formula distance,
                   int64_t trusted) {
  Formula step = step_in(survey, use, loop);
  int64_t bytes, length, most = trusted;
  if (!step || !distance)
    return false;
  // A loop that tests first goes round once for each iteration.
  if (formula_is_number(evolution_exact_repeats(survey->evolution, loop), &most))
    most -= loop_exiting_block(loop) != loop_latch(loop);
  if (formula_is_number(step, &bytes) && formula_is_number(distance, &length))
    return bytes && length && length % bytes == 0 && llabs(length / bytes) <= most;
  for (int times = -2; times <= 2; times++)
    if (times && abs(times) <= most && formula_times(survey->evolution, step, times) == distance)
      return true;
  return false;
}

static bool meets_itself(const Survey *survey, const Use *use) {
  for (FlowLoop *loop = use->loop; loop; loop = loop_parent(loop)) {
    if (!moves(survey, use, loop))
      return true;
    for (FlowLoop *outer = loop_parent(loop); outer; outer = loop_parent(outer))
      if (covers(survey, use, loop, step_in(survey, use, outer), 1))
        return true;
  }
  return false;
}

// The address at the start of all loops that are not around `other` too.
static Formula shared_part(const Survey *survey, const Use *use, const Use *other) {
  Formula formula = formula_without_wrapping(survey->evolution,
                                             formula_of(survey->evolution, use->address)),
          start, step;
  for (FlowLoop *loop; (loop = formula_recurrence(formula, &start, &step)) &&
                       !loop_contains(loop, loop_header(other->loop));)
    formula = start;
  return formula;
}

// Of `a[i - 1][j]` and `a[i][j]`, where the rows lie behind pointers: the loads of those.
static bool row_of(const Survey *survey, const Use *use, Use *row) {
  Value base = formula_base(survey->evolution, formula_of(survey->evolution, use->address));
  if (!LLVMIsALoadInst(base))
    return false;
  *row = (Use){base, accessed_pointer(base), use->loop};
  return true;
}

static bool lie_steps_apart(const Survey *survey, const Use *one, const Use *other) {
  enum { STENCIL_REACH = 16 };
  Formula distance = formula_difference(survey->evolution, shared_part(survey, one, other),
                                        shared_part(survey, other, one));
  Use rows[2];
  int64_t bytes;
  if (!distance)
    return row_of(survey, one, &rows[0]) && row_of(survey, other, &rows[1]) &&
           lie_steps_apart(survey, &rows[0], &rows[1]);
  if (one->loop != other->loop && formula_is_number(distance, &bytes) && !bytes)
    return true;
  for (FlowLoop *loop = one->loop; loop; loop = loop_parent(loop))
    if (covers(survey, one, loop, distance, STENCIL_REACH))
      return true;
  return false;
}

bool uses_meet_again(const Survey *survey, const Use *one, const Use *other) {
  return one == other ? meets_itself(survey, one) : lie_steps_apart(survey, one, other);
}

// Such as `key % size` and `key & mask`.
static bool is_bounded_by_invariant(const Survey *survey, Value index, FlowLoop *nest) {
  while (LLVMIsACastInst(index))
    index = LLVMGetOperand(index, 0);
  LLVMOpcode opcode = ir_opcode(index);
  if (opcode != LLVMURem && opcode != LLVMSRem && opcode != LLVMAnd)
    return false;
  return !follows(survey, &(Map){0}, LLVMGetOperand(index, 1), nest) ||
         (opcode == LLVMAnd && !follows(survey, &(Map){0}, LLVMGetOperand(index, 0), nest));
}

bool use_has_known_range(const Survey *survey, const Use *use) {
  FlowLoop *nest = loop_outermost(use->loop);
  Formula address = formula_of(survey->evolution, use->address);
  Value base = formula_base(survey->evolution, address);
  Value element = ir_strip_constant_offsets(use->address);
  int64_t low, high;
  if (!base || follows(survey, &(Map){0}, base, nest))
    return false;
  return llvm_object_bytes(base, survey->layout) || LLVMIsAAllocaInst(base) ||
         address_range(survey->evolution, address, &low, &high) ||
         (LLVMIsAGetElementPtrInst(element) && LLVMGetOperand(element, 0) == base &&
          is_bounded_by_invariant(survey, LLVMGetOperand(element, 1), nest));
}
