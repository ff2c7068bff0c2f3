// Without mask registers, LLVM's code generator packs a mask that crosses a block boundary into
// narrow lanes, and unpacks it at every use. So masks cross as the full-width vectors that
// comparisons give and blends take. This comes last, as LLVM's optimizer would undo it.
#include "passes/vectorize/plan.h"
#include "passes/vectorize/vectorize.h"

typedef struct Widening {
  Builder *b;
  Arena *arena;
  int bits;
  Map wide; // from masks to their full-width forms
} Widening;

static bool is_mask(const Widening *w, Value value) {
  Type type = LLVMTypeOf(value);
  return ir_is_kind(type, LLVMVectorTypeKind) && LLVMGetElementType(type) == w->b->i1 &&
         w->bits / LLVMGetVectorSize(type) >= 16 && w->bits / LLVMGetVectorSize(type) <= 64 &&
         w->bits % LLVMGetVectorSize(type) == 0 && !LLVMIsATerminatorInst(value);
}

static Type wide_type(const Widening *w, Value mask) {
  unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(mask));
  return LLVMVectorType(LLVMIntTypeInContext(w->b->context, w->bits / lanes), lanes);
}

static Value narrow_before(Widening *w, Value wide, Value position) {
  build_before(w->b, position);
  return build_compare(w->b, wide, LLVMIntSLT, LLVMConstNull(LLVMTypeOf(wide)));
}

static bool is_logic(const Widening *w, Value value) {
  LLVMOpcode opcode = ir_opcode(value);
  if (opcode == LLVMSelect)
    return is_mask(w, LLVMGetOperand(value, 0)) && is_mask(w, value);
  return (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) && is_mask(w, value);
}

static Value wide_form(Widening *w, Value mask, Value position);

// A selection among masks becomes bitwise logic, which is cheaper than a blend.
static Value widen_logic(Widening *w, Value logic) {
  Builder *b = w->b;
  Value operands[3] = {0};
  for (int i = 0; i < LLVMGetNumOperands(logic); i++)
    operands[i] = wide_form(w, LLVMGetOperand(logic, i), logic);
  build_before(b, logic);
  if (!operands[2])
    return LLVMBuildBinOp(b->llvm, ir_opcode(logic), operands[0], operands[1], "");
  for (int i = 1; i < 3; i++)
    if (!LLVMIsConstant(operands[i]))
      operands[i] = LLVMBuildFreeze(b->llvm, operands[i], "");
  return build_or(b, build_and(b, operands[0], operands[1]),
                  build_and(b, build_not(b, operands[0]), operands[2]));
}

static Value wide_form(Widening *w, Value mask, Value position) {
  Value wide = map_get(&w->wide, mask);
  if (wide)
    return wide;
  bool is_computed = LLVMIsAInstruction(mask) && !LLVMIsATerminatorInst(mask);
  build_before(w->b, is_computed ? LLVMGetNextInstruction(mask) : position);
  wide = is_logic(w, mask) ? widen_logic(w, mask)
                           : LLVMBuildSExt(w->b->llvm, mask, wide_type(w, mask), "");
  if (is_computed)
    map_put(w->arena, &w->wide, mask, wide);
  return wide;
}

static void widen_phis(Widening *w, Value function) {
  Values phis = {0};
  EACH_FUNCTION_INSTRUCTION (phi, function)
    if (LLVMIsAPHINode(phi) && is_mask(w, phi)) {
      build_before(w->b, phi);
      map_put(w->arena, &w->wide, phi, LLVMBuildPhi(w->b->llvm, wide_type(w, phi), ""));
      VEC_PUSH(w->arena, &phis, phi);
    }
  VEC_EACH (phi, &phis)
    for (unsigned i = 0; i < LLVMCountIncoming(*phi); i++) {
      Block from = LLVMGetIncomingBlock(*phi, i);
      Value wide = map_get(&w->wide, *phi), value = ir_incoming(wide, from);
      if (!value)
        value = wide_form(w, LLVMGetIncomingValue(*phi, i), LLVMGetBasicBlockTerminator(from));
      ir_add_incoming(wide, value, from);
    }
}

// A mask that a loop counts with is its own extension.
static bool replace_extension(Widening *w, Value user) {
  Value mask = LLVMIsASExtInst(user) || LLVMIsAZExtInst(user) ? LLVMGetOperand(user, 0) : NULL;
  if (!mask || !LLVMIsAPHINode(mask) || !is_mask(w, mask))
    return false;
  Value wide = wide_form(w, mask, user);
  build_before(w->b, user);
  wide = LLVMBuildIntCast2(w->b->llvm, wide, LLVMTypeOf(user), true, "");
  LLVMReplaceAllUsesWith(user, LLVMIsAZExtInst(user) ? LLVMBuildNeg(w->b->llvm, wide, "") : wide);
  return true;
}

static void narrow_operands(Widening *w, Value user) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    Value mask = LLVMGetOperand(user, i);
    if (LLVMIsAInstruction(mask) && is_mask(w, mask) &&
        (LLVMIsAPHINode(mask) || is_logic(w, mask) ||
         LLVMGetInstructionParent(mask) != LLVMGetInstructionParent(user)))
      LLVMSetOperand(user, i, narrow_before(w, wide_form(w, mask, user), user));
  }
}

static void widen_masks(PassContext *context, Value function, int bits) {
  Widening w = {context->builder, context->arena, bits, {0}};
  widen_phis(&w, function);
  EACH_FUNCTION_INSTRUCTION (user, function)
    if (!LLVMIsAPHINode(user) && !is_logic(&w, user) && !replace_extension(&w, user))
      narrow_operands(&w, user);
  llvm_run_passes(context->host, function, "adce");
}

bool vectorize_finish(PassContext *context) {
  bool changed = false;
  EACH_FUNCTION (function, context->module) {
    if (!ir_text_attribute(context->arena, function, VECTORIZED_ATTRIBUTE))
      continue;
    VectorUnit unit = vector_unit_of(context, function);
    if (!unit.is_x86)
      continue;
    // Else LLVM finds out too late that it spills vectors, and lets them straddle cache lines.
    ir_set_text_attribute(function, "stackrealign", "");
    if (!llvm_target_has(function, "+avx512f"))
      widen_masks(context, function, unit.bits);
    changed = true;
  }
  return changed;
}
