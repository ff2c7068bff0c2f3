// Selects loads and stores: contiguous or strided where the addresses are linear, else indexed.
#include "passes/uvp/repertoire.h"
#include "passes/uvp/selector.h"

static Virtual *select_addend(Selector *s, Addend addend) {
  Virtual *offsets = vector_operand(s, addend.vector);
  UvpType type = uvp_type_of(LLVMTypeOf(addend.vector));
  if (type != 64)
    offsets = add_step(s, FILE_VECTOR, (Step){{UVP_VCVT, 64, .from = type}, .uses = {offsets}});
  if (addend.scale == 1)
    return offsets;
  return add_binary(s, UVP_VMUL, 64, offsets, number_operand(s, addend.scale));
}

// All of a sum but its base.
static Virtual *select_offsets(Selector *s, const Sum *sum) {
  Virtual *offsets = sum->linear.stride
                         ? sequence_of(s, (Linear){ir_int(s->b->i64, 0), sum->linear.stride})
                         : NULL;
  VEC_EACH (addend, &sum->addends) {
    Virtual *more = select_addend(s, *addend);
    offsets = offsets ? add_binary(s, UVP_VADD, 64, offsets, more) : more;
  }
  return offsets;
}

Virtual *select_address(Selector *s, Value pointers) {
  Sum sum = sum_of(&s->linears, pointers);
  Virtual *offsets = select_offsets(s, &sum);
  return add_binary(s, UVP_VADD, 64, offsets, scalar_operand(s, sum.linear.base));
}

static void set_index(Selector *s, Step *step, const Sum *sum) {
  const Addend *first = sum->addends.items;
  bool is_scaled_index =
      sum->addends.count == 1 && !sum->linear.stride && first->scale <= UINT8_MAX;
  step->instruction.opcode = step->instruction.opcode == UVP_VLD ? UVP_VLDX : UVP_VSTX;
  step->instruction.from = is_scaled_index ? uvp_type_of(LLVMTypeOf(first->vector)) : 64;
  step->instruction.detail = is_scaled_index ? first->scale : 1;
  step->uses[1] = is_scaled_index ? vector_operand(s, first->vector) : select_offsets(s, sum);
}

Virtual *select_access(Selector *s, Value call) {
  UvpOpcode opcode = uvp_opcode_of(call);
  bool stores = opcode == UVP_VST;
  UvpType type = uvp_type_of(LLVMTypeOf(stores ? LLVMGetOperand(call, 0) : call));
  Sum sum = sum_of(&s->linears, LLVMGetOperand(call, stores));
  Step step = {{opcode, .type = type}, .uses = {scalar_operand(s, sum.linear.base)}};
  Value stride = sum.linear.stride ? sum.linear.stride : ir_int(s->b->i64, 0);
  if (sum.addends.count)
    set_index(s, &step, &sum);
  else if (stride != ir_int(s->b->i64, uvp_bytes(type)))
    step.uses[1] = scalar_operand(s, stride);
  step.uses[2] = stores ? vector_operand(s, LLVMGetOperand(call, 0)) : NULL;
  step.uses[USE_MASK] = mask_of(s, LLVMGetOperand(call, stores + 1));
  return add_step(s, stores ? FILE_NONE : FILE_VECTOR, step);
}
