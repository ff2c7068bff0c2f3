// Calls: a vector intrinsic or a vector function of SLEEF where there is one, else lane by lane.
#include "passes/ir/utilities.h"
#include "passes/vectorize/emitter.h"
#include "passes/vectorize/libm.h"
#include "passes/vectorize/mathematics.h"
#include "passes/vectorize/scalable.h"
#include "passes/vectorize/strips.h"

#include <sys/param.h>

static Value insert_lane(Builder *b, Value vector, Value element, Value lane) {
  Type type = LLVMTypeOf(element);
  if (!ir_is_kind(type, LLVMStructTypeKind))
    return LLVMBuildInsertElement(b->llvm, vector, element, lane, "");
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
    Value fields = LLVMBuildExtractValue(b->llvm, vector, i, "");
    fields = insert_lane(b, fields, LLVMBuildExtractValue(b->llvm, element, i, ""), lane);
    vector = LLVMBuildInsertValue(b->llvm, vector, fields, i, "");
  }
  return vector;
}

static Value emit_in_lane(Emitter *e, Value instruction, Value lane) {
  Value copy = scalar_copy(e, instruction);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Value operand = LLVMGetOperand(instruction, i);
    if (!body_is_uniform(e->body, operand))
      LLVMSetOperand(copy, i, LLVMBuildExtractElement(e->b->llvm, vector_of(e, operand), lane, ""));
  }
  LLVMInsertIntoBuilder(e->b->llvm, copy);
  return copy;
}

static Value emit_in_strip(Emitter *e, Value instruction) {
  Type type = LLVMTypeOf(instruction);
  LaneLoop lanes = begin_lanes(e->b, e->length, lanes_all_active(e) ? NULL : lanes_mask(e));
  return end_lanes(e->b, &lanes, emit_in_lane(e, instruction, lanes.loop.counter),
                   ir_is_kind(type, LLVMVoidTypeKind) ? NULL : lanes_type(e, type));
}

// for (left = mask; left; left &= left - 1) result[ctz(left)] = instruction(operands[ctz(left)])
Value emit_lane_by_lane(Emitter *e, Value instruction) {
  Builder *b = e->b;
  if (e->length)
    return emit_in_strip(e, instruction);
  Type type = LLVMTypeOf(instruction);
  Value active = lane_set_of_mask(e);
  Block before = build_current_block(b), done = build_block(b, "");
  Block work = build_block(b, "lane"), test = build_block(b, "");
  LLVMBuildBr(b->llvm, test);
  build_at_end(b, test);
  Value left = LLVMBuildPhi(b->llvm, LLVMTypeOf(active), ""), rest = left;
  Value results =
      ir_is_kind(type, LLVMVoidTypeKind) ? NULL : LLVMBuildPhi(b->llvm, lanes_type(e, type), "");
  LLVMBuildCondBr(b->llvm, lane_set_has_any(e, left), work, done);
  build_at_end(b, work);
  Value lane = lane_set_take(e, &rest);
  Value result = emit_in_lane(e, instruction, lane);
  if (results) {
    ir_add_incoming(results, LLVMConstNull(LLVMTypeOf(results)), before);
    ir_add_incoming(results, insert_lane(b, results, result, lane), work);
  }
  ir_add_incoming(left, active, before);
  ir_add_incoming(left, rest, work);
  LLVMBuildBr(b->llvm, test);
  build_at_end(b, done);
  return results;
}

static bool has_vector_intrinsic(const Body *body, Value call) {
  unsigned id = ir_callee(call) ? LLVMGetIntrinsicID(ir_callee(call)) : 0;
  if (!id || !llvm_intrinsic_is_lanewise(id) || ir_is_kind(LLVMTypeOf(call), LLVMStructTypeKind))
    return false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (llvm_intrinsic_operand_is_scalar(id, i) && !body_is_uniform(body, LLVMGetOperand(call, i)))
      return false;
  return true;
}

static Value widen_intrinsic(Emitter *e, Value call) {
  Value extreme = emit_extreme(e, call);
  if (extreme)
    return extreme;
  unsigned id = LLVMGetIntrinsicID(ir_callee(call));
  int count = (int)LLVMGetNumArgOperands(call), overload_count = 0;
  Value arguments[count];
  Type overloads[count + 1];
  if (llvm_intrinsic_is_overloaded_on(id, -1))
    overloads[overload_count++] = lanes_type(e, LLVMTypeOf(call));
  for (int i = 0; i < count; i++) {
    Value operand = LLVMGetOperand(call, i);
    arguments[i] =
        llvm_intrinsic_operand_is_scalar(id, i) ? scalar_of(e, operand) : vector_of(e, operand);
    if (llvm_intrinsic_is_overloaded_on(id, i))
      overloads[overload_count++] = LLVMTypeOf(arguments[i]);
  }
  Value callee = LLVMGetIntrinsicDeclaration(e->b->module, id, overloads, overload_count);
  Value result =
      LLVMBuildCall2(e->b->llvm, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
  llvm_copy_flags(result, call);
  return result;
}

// Calls a library on `count` lanes from `first` on, in as many whole registers as that takes.
static Value widen_mathematics(Emitter *e, Value call, int first, int count) {
  Type type = LLVMTypeOf(call);
  int bits = (int)LLVMSizeOfTypeInBits(e->b->layout, type);
  Variant variant = libm_variant(e->body, e->plan, call);
  if (count > (variant.name ? variant.lanes : e->plan->unit.bits / bits)) {
    Value low = widen_mathematics(e, call, first, count / 2);
    Value high = widen_mathematics(e, call, first + count / 2, count / 2);
    return lanes_slice(e, low, high, 0, count);
  }
  Value arguments[MATHEMATICS_MAX_ARGUMENTS] = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    // What inactive lanes hold might send the whole vector down a slow path.
    Value harmless = lanes_splat(e, LLVMConstReal(type, 1));
    Value argument = lanes_blend(e, vector_of(e, LLVMGetOperand(call, i)), harmless);
    arguments[i] =
        lanes_cycle(e, argument, first, variant.name ? variant.lanes : MAX(count, 128 / bits));
  }
  Value result = variant.name ? build_call(e->b, variant.name, LLVMTypeOf(arguments[0]), arguments,
                                           (int)LLVMGetNumArgOperands(call))
                              : mathematics_build(e->b, e->arena, &e->plan->unit, call, arguments);
  return lanes_cycle(e, result, 0, count);
}

bool has_vector_form(const Body *body, const Plan *plan, Value call) {
  if (is_own_fold(call) || folds_one_element(body, call) || libm_variant(body, plan, call).name)
    return true;
  if (plan->is_scalable && !plan->strip && !scalable_has_intrinsic(call))
    return false;
  return has_vector_intrinsic(body, call) || (plan->unit.is_x86 && mathematics_is_call(call));
}

Value emit_call(Emitter *e, Value call) {
  if (is_own_fold(call) || folds_one_element(e->body, call)) {
    emit_fold(e, call);
    return NULL;
  }
  if (!has_vector_form(e->body, e->plan, call))
    return has_vector_variant(e->body, e->plan, call) ? emit_variant_call(e, call)
                                                      : emit_lane_by_lane(e, call);
  return mathematics_is_call(call) || libm_variant(e->body, e->plan, call).name
             ? widen_mathematics(e, call, 0, e->plan->lanes)
             : widen_intrinsic(e, call);
}
