// Emits one instruction. A linear value is computed for the first lane only, and spread over the
// lanes where something needs that; a varying one is computed for each vector.
#include "passes/ir/utilities.h"
#include "passes/vectorize/emitter.h"

Value scalar_of(const Emitter *e, Value value) {
  if (!LLVMIsAInstruction(value))
    return value;
  Value invariant = map_get(e->invariants, value);
  return invariant ? invariant : map_get(&e->scalars, value);
}

Value assurance_of(const Emitter *e, Value value) { return map_get(&e->assurances, value); }

Value compact_operand(Emitter *e, Value instruction, int index) {
  Value operand = LLVMGetOperand(instruction, index);
  return body_is_uniform(e->body, operand) ? scalar_of(e, operand) : vector_of(e, operand);
}

static Value vector_operand(Emitter *e, Value instruction, int index) {
  return vector_of(e, LLVMGetOperand(instruction, index));
}

static Value widen_address(Emitter *e, Value address) {
  int count = LLVMGetNumOperands(address);
  Value operands[count];
  for (int i = 0; i < count; i++)
    operands[i] = compact_operand(e, address, i);
  return LLVMBuildGEP2(e->b->llvm, LLVMGetGEPSourceElementType(address), operands[0], operands + 1,
                       count - 1, "");
}

static Value widen_pair(Emitter *e, Value instruction) {
  Value left = vector_operand(e, instruction, 0);
  return build_like(e->b, instruction, left, vector_operand(e, instruction, 1));
}

static Value widen_select(Emitter *e, Value select) {
  Value condition = compact_operand(e, select, 0), yes = vector_operand(e, select, 1);
  return build_select(e->b, condition, yes, vector_operand(e, select, 2));
}

// NULL unless `instruction` is an operation that LLVM has for vectors too.
static Value widen_operation(Emitter *e, Value instruction) {
  LLVMBuilderRef llvm = e->b->llvm;
  LLVMOpcode opcode = ir_opcode(instruction);
  if (LLVMIsABinaryOperator(instruction) || LLVMIsACmpInst(instruction))
    return widen_pair(e, instruction);
  if (LLVMIsACastInst(instruction))
    return LLVMBuildCast(llvm, opcode, vector_operand(e, instruction, 0),
                         lanes_type(e, LLVMTypeOf(instruction)), "");
  switch (opcode) {
  case LLVMFNeg:
    return LLVMBuildFNeg(llvm, vector_operand(e, instruction, 0), "");
  case LLVMFreeze:
    return LLVMBuildFreeze(llvm, vector_operand(e, instruction, 0), "");
  case LLVMSelect:
    return widen_select(e, instruction);
  case LLVMGetElementPtr:
    return widen_address(e, instruction);
  default:
    return NULL;
  }
}

static Value widen(Emitter *e, Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  if (is_plain_access(instruction))
    return emit_access(e, instruction);
  if (opcode == LLVMCall)
    return emit_call(e, instruction);
  if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem)
    return emit_division(e, instruction);
  if (opcode == LLVMExtractValue)
    return LLVMBuildExtractValue(e->b->llvm, vector_operand(e, instruction, 0),
                                 LLVMGetIndices(instruction)[0], "");
  Value result = widen_operation(e, instruction);
  if (!result)
    return emit_lane_by_lane(e, instruction);
  llvm_copy_flags(result, instruction);
  return result;
}

Value vector_of(Emitter *e, Value value) {
  Shape shape = body_shape(e->body, value);
  if (shape.kind == SHAPE_VARYING)
    return map_get(&e->vectors[e->part], value);
  if (shape.doubt)
    return widen(e, value);
  Value first = scalar_of(e, value);
  if (!shape.stride)
    return lanes_splat(e, first);
  if (ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
    return build_offset(e->b, first, lanes_ramp(e, e->b->size, shape.stride));
  return build_add(e->b, lanes_splat(e, first), lanes_ramp(e, LLVMTypeOf(value), shape.stride));
}

Value scalar_copy(Emitter *e, Value instruction) {
  Value copy = LLVMInstructionClone(instruction);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (!body_is_varying(e->body, LLVMGetOperand(instruction, i)))
      LLVMSetOperand(copy, i, scalar_of(e, LLVMGetOperand(instruction, i)));
  // These speak of one iteration.
  LLVMSetMetadata(copy, ir_metadata_kind(e->b->context, "alias.scope"), NULL);
  LLVMSetMetadata(copy, ir_metadata_kind(e->b->context, "noalias"), NULL);
  return copy;
}

// The first lane may be inactive, so what holds for active lanes cannot be assumed of it.
static Value emit_first_lane(Emitter *e, Value instruction) {
  bool is_uniform = body_is_uniform(e->body, instruction);
  if (!is_uniform && ir_opcode(instruction) == LLVMOr)
    return build_add(e->b, scalar_of(e, LLVMGetOperand(instruction, 0)),
                     scalar_of(e, LLVMGetOperand(instruction, 1)));
  Value copy = scalar_copy(e, instruction);
  if (!is_uniform || !e->mask.occupied)
    llvm_drop_assumptions(copy);
  LLVMInsertIntoBuilder(e->b->llvm, copy);
  return copy;
}

Value lane_of(Emitter *e, Value value, Value lane) {
  Value span = build_mul(e->b, lane, ir_int(e->b->i64, body_shape(e->body, value).stride));
  if (ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
    return build_offset(e->b, scalar_of(e, value),
                        LLVMBuildTrunc(e->b->llvm, span, e->b->size, ""));
  return build_add(e->b, scalar_of(e, value),
                   LLVMBuildTrunc(e->b->llvm, span, LLVMTypeOf(value), ""));
}

Value last_lane_of(Emitter *e, Value value) {
  return lane_of(e, value, build_sub(e->b, lanes_in(e, e->parts), ir_int(e->b->i64, 1)));
}

// Nothing has wrapped if the last lane's result is where the stride predicts it.
static Value emit_assurance(Emitter *e, Value instruction) {
  Value assurance = ir_int(e->b->i1, -1);
  if (may_wrap(instruction)) {
    Value last = LLVMInstructionClone(scalar_of(e, instruction));
    bool is_minimum = LLVMIsACallInst(instruction);
    for (int i = 0; i <= is_minimum; i++)
      LLVMSetOperand(last, i, last_lane_of(e, LLVMGetOperand(instruction, i)));
    LLVMInsertIntoBuilder(e->b->llvm, last);
    assurance = build_compare(e->b, last, LLVMIntEQ, last_lane_of(e, instruction));
    if (is_minimum) // both operands may overflow within a step
      assurance = build_and(e->b, assurance,
                            build_compare(e->b, last, LLVMIntUGE, scalar_of(e, instruction)));
  }
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (assurance_of(e, LLVMGetOperand(instruction, i)))
      assurance = build_and(e->b, assurance, assurance_of(e, LLVMGetOperand(instruction, i)));
  return LLVMBuildFreeze(e->b->llvm, assurance, "");
}

void emit_instruction(Emitter *e, Value instruction) {
  Shape shape = body_shape(e->body, instruction);
  build_located_at(e->b, instruction);
  if (shape.kind == SHAPE_VARYING) {
    EACH_PART (e)
      map_put(e->arena, &e->vectors[e->part], instruction, widen(e, instruction));
    return;
  }
  map_put(e->arena, &e->scalars, instruction, emit_first_lane(e, instruction));
  if (shape.doubt)
    map_put(e->arena, &e->assurances, instruction, emit_assurance(e, instruction));
}
