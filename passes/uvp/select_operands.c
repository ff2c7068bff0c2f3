// The virtual registers that stand for LLVM's values. Scalars, splats and sequences get recipes, so
// that they take a register only while one is to spare.
#include "passes/ir/utilities.h"
#include "passes/uvp/repertoire.h"
#include "passes/uvp/selector.h"

static Stretch *home_of(const Selector *s, Value value, Stretch *otherwise) {
  return LLVMIsAInstruction(value) ? map_get(&s->code->stretch_of, LLVMGetInstructionParent(value))
                                   : otherwise;
}

static Virtual *with_recipe(Selector *s, UvpFile file, Stretch *home, Step step) {
  Step *recipe = ARENA_NEW(s->code->arena, Step);
  *recipe = step;
  recipe->result = code_add_virtual(s->code, file, step.instruction.type, home);
  recipe->result->recipe = recipe;
  return recipe->result;
}

Virtual *scalar_operand(Selector *s, Value scalar) {
  if (map_get(s->resident, scalar))
    return map_get(&s->virtuals, scalar);
  UvpType type = uvp_type_of(LLVMTypeOf(scalar));
  if (LLVMIsAConstantInt(scalar)) // equal bits share a register
    scalar =
        LLVMConstInt(s->b->i64, LLVMConstIntGetZExtValue(scalar) ^ (type == UVP_MASK_BIT), false);
  Virtual *operand = map_get(&s->scalars, scalar);
  if (!operand) {
    operand = with_recipe(s, FILE_SCALAR, home_of(s, scalar, *s->code->stretches.items),
                          (Step){{UVP_SSET, .type = type}, .value = scalar});
    map_put(s->code->arena, &s->scalars, scalar, operand);
  }
  return operand;
}

Virtual *number_operand(Selector *s, uint64_t bits) {
  return scalar_operand(s, LLVMConstInt(s->b->i64, bits, false));
}

// A vector is made no sooner than its strip has a length.
static Stretch *home_after(const Selector *s, const Virtual *first, const Virtual *second) {
  Stretch *home = first->home->index > second->home->index ? first->home : second->home;
  return home->index > s->strip->index ? home : s->strip;
}

Virtual *sequence_of(Selector *s, Linear linear) {
  Virtual *base = scalar_operand(s, linear.base), *stride = scalar_operand(s, linear.stride);
  return with_recipe(
      s, FILE_VECTOR, home_after(s, base, stride),
      (Step){{UVP_VSEQ, .type = uvp_type_of(LLVMTypeOf(linear.base))}, .uses = {base, stride}});
}

Virtual *vector_operand(Selector *s, Value vector) {
  Virtual *operand = map_get(&s->virtuals, vector);
  return operand ? operand : scalar_operand(s, linear_of(&s->linears, vector).base);
}

Virtual *register_of(Selector *s, Value value) {
  if (!ir_is_vector(LLVMTypeOf(value)))
    return scalar_operand(s, value);
  Virtual *operand = vector_operand(s, value);
  if (operand->file != FILE_SCALAR)
    return operand;
  UvpType type = uvp_type_of(LLVMTypeOf(value));
  bool is_mask = type == UVP_MASK_BIT;
  if (!map_get(&s->spread, value))
    map_put(s->code->arena, &s->spread, value,
            with_recipe(s, is_mask ? FILE_MASK : FILE_VECTOR, home_after(s, operand, operand),
                        (Step){{is_mask ? UVP_MMOV : UVP_VMOV, .type = type}, .uses = {operand}}));
  return map_get(&s->spread, value);
}

Virtual *mask_of(Selector *s, Value mask) {
  return llvm_splat_of(mask) == ir_int(s->b->i1, -1) ? NULL : register_of(s, mask);
}

Virtual *add_step(Selector *s, UvpFile file, Step step) {
  step.origin = s->origin;
  UvpType type = file == FILE_MASK ? UVP_MASK_BIT : step.instruction.type;
  step.result = file ? code_add_virtual(s->code, file, type, s->stretch) : NULL;
  VEC_PUSH(s->code->arena, s->steps, step);
  return step.result;
}

Virtual *add_binary(Selector *s, UvpOpcode opcode, UvpType type, Virtual *first, Virtual *second) {
  return add_step(s, type == UVP_MASK_BIT ? FILE_MASK : FILE_VECTOR,
                  (Step){{opcode, .type = type}, .uses = {first, second}});
}

Virtual *with_number(Selector *s, UvpOpcode opcode, UvpType type, Virtual *value, uint64_t number) {
  return add_binary(s, opcode, type, value, number_operand(s, number));
}
