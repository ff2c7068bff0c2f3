// Tells uniform, linear and varying values apart. Every value starts unknown and only gets worse,
// until nothing changes; a branch on a value that is not uniform makes phis vary where lanes meet.
#include "passes/ir/utilities.h"
#include "passes/vectorize/body.h"

#include <stdlib.h>

enum { MAX_DOUBT = 12, MAX_STRIDE_BITS = 48 };

static const Shape uniform = {.kind = SHAPE_LINEAR}, varying = {.kind = SHAPE_VARYING};

Shape body_shape(const Body *body, Value value) {
  if (!LLVMIsAInstruction(value))
    return uniform;
  const Shape *shape = map_get(&body->shapes, value);
  return shape ? *shape : (Shape){0};
}

bool body_is_uniform(const Body *body, Value value) {
  Shape shape = body_shape(body, value);
  return shape.kind == SHAPE_LINEAR && !shape.stride;
}

bool body_is_varying(const Body *body, Value value) {
  return body_shape(body, value).kind == SHAPE_VARYING;
}

bool body_is_surely_linear(const Body *body, Value value) {
  return !body_is_varying(body, value) && !body_shape(body, value).doubt;
}

static Shape merge(Shape a, Shape b) {
  if (!a.kind || !b.kind)
    return a.kind ? a : b;
  return a.kind == b.kind && a.stride == b.stride && a.doubt == b.doubt ? a : varying;
}

static int bits_of(const Body *body, Value value) {
  return (int)LLVMSizeOfTypeInBits(body->layout, LLVMTypeOf(value));
}

static uint64_t operand_stride(const Body *body, Value instruction, int operand) {
  return body_shape(body, LLVMGetOperand(instruction, operand)).stride;
}

static bool address_stride(const Body *body, Value address, uint64_t *stride) {
  Type type = LLVMGetGEPSourceElementType(address);
  *stride = operand_stride(body, address, 0);
  for (int i = 1; i < LLVMGetNumOperands(address); i++) {
    Value index = LLVMGetOperand(address, i);
    if (i > 1)
      type = ir_is_kind(type, LLVMStructTypeKind)
                 ? LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(index))
                 : LLVMGetElementType(type);
    if (!body_is_uniform(body, index) && bits_of(body, index) < bits_of(body, address))
      return false;
    *stride += operand_stride(body, address, i) * LLVMABISizeOfType(body->layout, type);
  }
  return true;
}

bool may_wrap(Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  return opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMAShr || opcode == LLVMLShr ||
         opcode == LLVMAnd || ir_is_intrinsic(instruction, "llvm.umin");
}

// Whether a step wraps around `bits` bits at most once, so that its first and last lanes tell.
static bool wraps_rarely(uint64_t stride, int bits) {
  return bits > MAX_STRIDE_BITS + 9 || llabs((int64_t)stride) * MAX_WIDTH < (1LL << bits) / 2;
}

// The stride of an operation on linear operands, modulo its width; false if it has none.
static bool result_stride(const Body *body, Value instruction, uint64_t *stride) {
  Value first = LLVMGetOperand(instruction, 0);
  bool binary = LLVMIsABinaryOperator(instruction);
  int64_t constant = 0;
  bool by_constant = binary && ir_constant(LLVMGetOperand(instruction, 1), &constant);
  bool shifts = by_constant && constant >= 0 && constant < bits_of(body, first);
  uint64_t left = operand_stride(body, instruction, 0);
  uint64_t right = binary ? operand_stride(body, instruction, 1) : 0;
  *stride = left;
  switch (ir_opcode(instruction)) {
  case LLVMAdd:
  case LLVMOr:
    *stride = left + right;
    return ir_opcode(instruction) == LLVMAdd || LLVMGetIsDisjoint(instruction);
  case LLVMSub:
    *stride = left - right;
    return true;
  case LLVMXor:
    *stride = -left;
    return constant == -1;
  case LLVMMul:
    *stride = left * constant;
    return by_constant;
  case LLVMShl:
    *stride = shifts ? left << constant : 0;
    return shifts;
  case LLVMAShr:
  case LLVMLShr:
    *stride = shifts ? (int64_t)left >> constant : 0;
    return shifts && *stride << constant == left && wraps_rarely(left, bits_of(body, first));
  case LLVMAnd:
    return constant > 0 && !(constant & ((uint64_t)constant + 1)) &&
           wraps_rarely(left, __builtin_popcountll(constant));
  case LLVMSExt:
  case LLVMZExt:
    return wraps_rarely(left, bits_of(body, first));
  case LLVMTrunc:
  case LLVMFreeze:
    return true;
  case LLVMPtrToInt:
  case LLVMIntToPtr:
    return bits_of(body, instruction) <= bits_of(body, first);
  case LLVMSelect:
    *stride = operand_stride(body, instruction, 1);
    return !left && *stride == operand_stride(body, instruction, 2);
  case LLVMCall: // umin(i, i - n) wraps an index below 2n
    return may_wrap(instruction) && left == 1 && operand_stride(body, instruction, 1) == 1 &&
           wraps_rarely(left, bits_of(body, first));
  case LLVMGetElementPtr:
    return address_stride(body, instruction, stride);
  default:
    return false;
  }
}

static Shape operation_shape(const Body *body, Value instruction) {
  bool all_uniform = true;
  int doubt = 0;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Shape operand = body_shape(body, LLVMGetOperand(instruction, i));
    if (operand.kind == SHAPE_VARYING)
      return varying;
    all_uniform &= !operand.stride;
    doubt += operand.doubt;
  }
  if (all_uniform)
    return uniform;
  uint64_t modular;
  if (!result_stride(body, instruction, &modular) || bits_of(body, instruction) > 64)
    return varying;
  int unused_bits = 64 - bits_of(body, instruction);
  int64_t stride = (int64_t)(modular << unused_bits) >> unused_bits;
  doubt += doubt || may_wrap(instruction);
  bool moderate = stride > -(1LL << MAX_STRIDE_BITS) && stride < 1LL << MAX_STRIDE_BITS;
  return stride && moderate && doubt <= MAX_DOUBT ? (Shape){SHAPE_LINEAR, stride, doubt} : varying;
}

static Shape phi_shape(const Body *body, const Node *node, Value phi) {
  Shape shape = {0};
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    shape = merge(shape, body_shape(body, LLVMGetIncomingValue(phi, i)));
  return node->mixes || shape.doubt ? varying : shape;
}

static Shape private_shape(const Body *body, Value local) {
  VEC_EACH (private, &body->privates)
    if ((*private)->local == local && !(*private)->element_bytes)
      return (Shape){.kind = SHAPE_LINEAR, .stride = (*private)->bytes};
  return uniform;
}

static Shape instruction_shape(const Body *body, const Node *node, Value instruction) {
  if (instruction == body->index)
    return (Shape){.kind = SHAPE_LINEAR, .stride = 1};
  if (LLVMIsAPHINode(instruction))
    return phi_shape(body, node, instruction);
  if (LLVMIsAAllocaInst(instruction))
    return private_shape(body, instruction);
  if (is_plain_access(instruction) ? map_get(&body->interleaved, accessed_pointer(instruction)) != 0
                                   : llvm_has_side_effects(instruction))
    return varying;
  return operation_shape(body, instruction);
}

static bool update_node(Body *body, Node *node) {
  bool changed = false;
  EACH_INSTRUCTION (instruction, node->block) {
    Shape *shape = map_get(&body->shapes, instruction);
    if (!shape)
      map_put(body->arena, &body->shapes, instruction, shape = ARENA_NEW(body->arena, Shape));
    Shape worse = merge(*shape, instruction_shape(body, node, instruction));
    changed |= worse.kind != shape->kind;
    *shape = worse;
  }
  if (!node->splits && ir_successor_count(node->block) > 1 &&
      !body_is_uniform(body, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)))) {
    body_split_at(body, node);
    changed = true;
  }
  return changed;
}

void body_find_shapes(Body *body) {
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (node, &body->nodes)
      changed |= update_node(body, *node);
  }
}
