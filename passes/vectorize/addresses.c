// An address is read off the chain of one-index GEPs that LLVM leaves it as.
#include "passes/vectorize/addresses.h"

static bool adds_constant(Value value, int64_t *constant) {
  return (ir_opcode(value) == LLVMAdd ||
          (ir_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value))) &&
         ir_constant(LLVMGetOperand(value, 1), constant);
}

static bool is_made_in_loop(const Body *body, Value instruction) {
  return is_in_inner_loop(map_get(&body->node_of, LLVMGetInstructionParent(instruction)));
}

bool can_take_apart(const Body *body, Value value, Value user) {
  return LLVMIsAInstruction(value) &&
         (!user || is_made_in_loop(body, value) || !is_made_in_loop(body, user));
}

// With a `user`, only as far as that can take values apart.
static Address take_apart(const Body *body, Value pointer, Value user) {
  Address address = {.base = pointer};
  while (LLVMIsAGetElementPtrInst(address.base) && LLVMGetNumOperands(address.base) == 2 &&
         can_take_apart(body, address.base, user)) {
    uint64_t scale = LLVMABISizeOfType(body->layout, LLVMGetGEPSourceElementType(address.base));
    Value index = LLVMGetOperand(address.base, 1);
    int64_t constant = 0;
    if (!ir_constant(index, &constant)) {
      if (address.count == MAX_TERMS ||
          LLVMGetIntTypeWidth(LLVMTypeOf(index)) != 8 * LLVMPointerSize(body->layout))
        break;
      if (can_take_apart(body, index, user) && adds_constant(index, &constant))
        index = LLVMGetOperand(index, 0);
      address.terms[address.count++] = (Term){index, (int64_t)scale};
    }
    address.offset = (int64_t)(address.offset + constant * scale);
    address.base = LLVMGetOperand(address.base, 0);
  }
  return address;
}

Address address_of(const Body *body, Value access) {
  return take_apart(body, accessed_pointer(access), access);
}

static bool differ_only_in_offset(const Address *ours, const Address *theirs) {
  for (int i = 0; i < MAX_TERMS; i++)
    if (ours->terms[i].index != theirs->terms[i].index ||
        ours->terms[i].scale != theirs->terms[i].scale)
      return false;
  return ours->base == theirs->base;
}

bool is_neighbour(const Body *body, Value access, Value other, int reach, int *distance) {
  int64_t size = (int64_t)LLVMABISizeOfType(body->layout, accessed_type(access));
  if (!is_plain_access(other) || !is_dense(body, accessed_type(other)) ||
      ir_is_kind(accessed_type(other), LLVMPointerTypeKind) ||
      (int64_t)LLVMABISizeOfType(body->layout, accessed_type(other)) != size)
    return false;
  Address ours = address_of(body, access), theirs = address_of(body, other);
  int64_t bytes = (int64_t)((uint64_t)theirs.offset - ours.offset);
  *distance = (int)(bytes / size);
  return differ_only_in_offset(&ours, &theirs) && bytes % size == 0 && bytes / size > -reach &&
         bytes / size < reach;
}

static bool has_operand(Value value, LLVMOpcode opcode, int64_t *constant) {
  return ir_opcode(value) == opcode && ir_constant(LLVMGetOperand(value, 1), constant);
}

// Sees through one of the operations by which LLVM converts between `int` and `long`.
static bool simplify_low_half(Address *address) {
  Term *term = &address->terms[0];
  Value index = term->index;
  int64_t constant, left;
  if (!LLVMIsAInstruction(index) || !LLVMGetNumOperands(index))
    return false;
  Value inner = LLVMGetOperand(index, 0);
  if (adds_constant(index, &constant)) {
    address->offset = (uint32_t)(address->offset + (uint64_t)constant * term->scale);
  } else if (has_operand(index, LLVMAShr, &constant) && constant >= 0 && constant <= 32 &&
             LLVMGetIntTypeWidth(LLVMTypeOf(index)) == 64 && has_operand(inner, LLVMShl, &left) &&
             left == 32) {
    term->scale = (uint32_t)((uint64_t)term->scale << (32 - constant));
    inner = LLVMGetOperand(inner, 0);
  } else if (!(has_operand(index, LLVMAnd, &constant) && constant == UINT32_MAX) &&
             !((LLVMIsASExtInst(index) || LLVMIsAZExtInst(index) || LLVMIsATruncInst(index)) &&
               LLVMGetIntTypeWidth(LLVMTypeOf(inner)) >= 32)) {
    return false;
  }
  term->index = inner;
  return true;
}

// An address that is right modulo 2^32; without a base unless it has one index into a variable.
static Address low_half(const Body *body, Value pointer) {
  Address address = take_apart(body, pointer, NULL);
  if (address.count != 1 || !LLVMIsAAllocaInst(address.base) ||
      LLVMGetIntTypeWidth(LLVMTypeOf(address.terms[0].index)) < 32)
    return (Address){0};
  while (simplify_low_half(&address))
    ;
  return address;
}

// The low half of an offset into a small variable is all of it.
Value shared_element(const Body *body, Builder *b, Value first, Value second) {
  Address ours = low_half(body, first), theirs = low_half(body, second);
  const Private *private = ours.base ? map_get(&body->interleaved, ours.base) : NULL;
  if (!private || private->bytes > UINT32_MAX || !differ_only_in_offset(&ours, &theirs) ||
      (uint32_t)ours.offset != (uint32_t)theirs.offset)
    return NULL;
  Value index = LLVMBuildTrunc(b->llvm, ours.terms[0].index, b->i32, "");
  Value offset = build_add(b, build_mul(b, index, ir_wrapped_int(b->i32, ours.terms[0].scale)),
                           ir_wrapped_int(b->i32, ours.offset));
  return build_offset(b, ours.base, LLVMBuildZExt(b->llvm, offset, b->size, ""));
}
