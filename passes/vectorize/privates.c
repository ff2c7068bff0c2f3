// Lays out the variables that a body keeps in memory. One that is only ever accessed in aligned
// elements of one size has its lanes interleaved, so that `t[j]` is one vector for a uniform j.
#include "passes/ir/utilities.h"
#include "passes/vectorize/body.h"

enum { MAX_UNROLLED_COPY = 8, MAX_EXPANDED_COPY = 4096 }; // in elements

static bool is_fill(Value instruction) { return ir_is_intrinsic(instruction, "llvm.memset"); }

static bool is_fixed_copy(Value instruction) {
  return (is_fill(instruction) || ir_is_intrinsic(instruction, "llvm.memcpy")) &&
         LLVMIsAConstantInt(LLVMGetOperand(instruction, 2)) &&
         LLVMIsNull(LLVMGetOperand(instruction, 3));
}

static bool derives_pointer(Value value) {
  return LLVMIsAGetElementPtrInst(value) || LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static Values pointers_into(Arena *arena, Value local, Map *found) {
  Values pointers = {0};
  VEC_PUSH(arena, &pointers, local);
  map_put(arena, found, local, local);
  for (int next = 0; next < pointers.count; next++)
    EACH_USE (use, pointers.items[next]) {
      Value user = LLVMGetUser(use);
      if (derives_pointer(user) && !map_get(found, user)) {
        map_put(arena, found, user, user);
        VEC_PUSH(arena, &pointers, user);
      }
    }
  return pointers;
}

static bool has_only_pointers_from(Value user, const Map *found) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    Value operand = LLVMGetOperand(user, i);
    if (ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind) && !map_get(found, operand))
      return false;
  }
  return true;
}

// The one size in which `pointers` are accessed, or 0.
static int64_t element_size(const Body *body, const Values *pointers, const Map *found,
                            bool overlook_copies) {
  int64_t common = 0;
  VEC_EACH (pointer, pointers)
    EACH_USE (use, *pointer) {
      Value user = LLVMGetUser(use);
      if (is_hint(user) || (overlook_copies && is_fixed_copy(user)) ||
          ((derives_pointer(user) || LLVMIsAICmpInst(user)) && has_only_pointers_from(user, found)))
        continue;
      if (!is_plain_access(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == *pointer))
        return 0;
      int64_t size = (int64_t)LLVMABISizeOfType(body->layout, accessed_type(user));
      if ((common && size != common) || LLVMGetAlignment(user) < size ||
          !is_dense(body, accessed_type(user)))
        return 0;
      common = size;
    }
  return common;
}

bool is_dense(const Body *body, Type type) {
  return LLVMSizeOfTypeInBits(body->layout, type) == 8 * LLVMABISizeOfType(body->layout, type);
}

static void find_privates(Body *body, bool overlook_copies) {
  body->privates.count = 0;
  body->interleaved = (Map){0};
  EACH_INSTRUCTION (local, LLVMGetEntryBasicBlock(body->function)) {
    int64_t count;
    if (!LLVMIsAAllocaInst(local) || !ir_constant(LLVMGetOperand(local, 0), &count))
      continue;
    Map found = {0};
    Values pointers = pointers_into(body->arena, local, &found);
    int64_t bytes = count * (int64_t)LLVMABISizeOfType(body->layout, LLVMGetAllocatedType(local));
    int64_t alignment = LLVMGetAlignment(local);
    Private *private = ARENA_NEW(body->arena, Private);
    *private = (Private){local, (bytes + alignment - 1) / alignment * alignment,
                         element_size(body, &pointers, &found, overlook_copies)};
    VEC_PUSH(body->arena, &body->privates, private);
    if (private->element_bytes)
      VEC_EACH (pointer, &pointers)
        map_put(body->arena, &body->interleaved, *pointer, private);
  }
}

void body_find_privates(Body *body) { find_privates(body, false); }

static unsigned argument_alignment(Value call, int argument) {
  LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(
      call, argument + 1, LLVMGetEnumAttributeKindForName("align", sizeof "align" - 1));
  return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

static unsigned element_alignment(Value copy, int argument, unsigned size) {
  unsigned alignment = argument_alignment(copy, argument);
  return alignment < size ? alignment : size;
}

static void copy_element(Builder *b, Value copy, unsigned size, Value offset) {
  Type type = LLVMIntTypeInContext(b->context, 8 * size);
  Value source = LLVMGetOperand(copy, 1), element;
  if (is_fill(copy)) {
    element = build_mul(b, LLVMBuildZExt(b->llvm, source, type, ""),
                        LLVMConstInt(type, UINT64_MAX / 255 >> (64 - 8 * size), false));
  } else {
    element = LLVMBuildLoad2(b->llvm, type, build_offset(b, source, offset), "");
    LLVMSetAlignment(element, element_alignment(copy, 1, size));
  }
  Value store = LLVMBuildStore(b->llvm, element, build_offset(b, LLVMGetOperand(copy, 0), offset));
  LLVMSetAlignment(store, element_alignment(copy, 0, size));
}

static void copy_in_loop(Builder *b, Value copy, unsigned size, int64_t bytes) {
  Block before = LLVMGetInstructionParent(copy), after = llvm_split_block(copy);
  build_at_end(b, before);
  Block loop = build_block(b, "");
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, loop);
  build_at_end(b, loop);
  Value offset = LLVMBuildPhi(b->llvm, b->i64, "");
  copy_element(b, copy, size, offset);
  Value next = build_add(b, offset, ir_int(b->i64, size));
  ir_add_incoming(offset, ir_int(b->i64, 0), before);
  ir_add_incoming(offset, next, loop);
  LLVMBuildCondBr(b->llvm, build_compare(b, next, LLVMIntULT, ir_int(b->i64, bytes)), loop, after);
}

static void expand_copy(const Body *body, Builder *b, Value copy) {
  const Private *private = map_get(&body->interleaved, LLVMGetOperand(copy, 0));
  if (!private)
    private = map_get(&body->interleaved, LLVMGetOperand(copy, 1));
  int64_t bytes = (int64_t)LLVMConstIntGetZExtValue(LLVMGetOperand(copy, 2));
  int64_t size = private ? private->element_bytes : 1 << __builtin_ctzll(bytes | 8);
  if (size > 8 || bytes % size || bytes / size > (private ? MAX_EXPANDED_COPY : MAX_UNROLLED_COPY))
    return;
  build_before(b, copy);
  if (bytes / size > MAX_UNROLLED_COPY)
    copy_in_loop(b, copy, size, bytes);
  else
    for (int64_t offset = 0; offset < bytes; offset += size)
      copy_element(b, copy, size, ir_int(b->i64, offset));
  LLVMInstructionEraseFromParent(copy);
}

void body_expand_copies(Body *body, Builder *b) {
  find_privates(body, true);
  Values copies = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, body->function)
    if (is_fixed_copy(instruction))
      VEC_PUSH(body->arena, &copies, instruction);
  VEC_EACH (copy, &copies)
    expand_copy(body, b, *copy);
}
