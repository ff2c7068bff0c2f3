#include "passes/fortran/descriptor.h"

#include "passes/ir/utilities.h"

#include <string.h>

static Type descriptor_type(Builder *b, int rank) {
  Type dimensions = LLVMArrayType2(LLVMArrayType2(b->i64, FIGURES), rank);
  Type fields[] = {b->pointer, b->i64, b->i32, b->i8, b->i8, b->i8, b->i8, dimensions};
  return LLVMStructTypeInContext(b->context, fields, COUNT_OF(fields), false);
}

Value build_descriptor_field(Builder *b, Value descriptor, int field) {
  Type type = descriptor_type(b, 0);
  return LLVMBuildLoad2(b->llvm, LLVMStructGetTypeAtIndex(type, field),
                        LLVMBuildStructGEP2(b->llvm, type, descriptor, field, ""), "");
}

Value build_descriptor_figure(Builder *b, Value descriptor, int dimension,
                              DescriptorFigure figure) {
  Value path[] = {ir_int(b->i32, 0), ir_int(b->i32, DESCRIPTOR_DIMENSIONS),
                  ir_int(b->i32, dimension), ir_int(b->i32, figure)};
  Value address = LLVMBuildGEP2(b->llvm, descriptor_type(b, dimension + 1), descriptor, path,
                                COUNT_OF(path), "");
  return LLVMBuildLoad2(b->llvm, b->i64, address, "");
}

Value descriptor_constants(Value descriptor) {
  if (!LLVMIsAAllocaInst(descriptor))
    return NULL;
  EACH_USE (use, descriptor) {
    Value store = LLVMIsAStoreInst(LLVMGetUser(use));
    Value whole = store ? LLVMGetOperand(store, 0) : NULL;
    while (whole && LLVMIsAInsertValueInst(whole))
      whole = LLVMGetOperand(whole, 0);
    if (whole && LLVMIsAConstantStruct(whole))
      return whole;
  }
  return NULL;
}

// Flang reads one that cannot be absent as the procedure starts.
static bool is_read_at_entry(Value address, Block entry) {
  EACH_USE (use, address) {
    Value user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user)
            ? is_read_at_entry(user, entry)
            : LLVMIsALoadInst(user) && LLVMGetInstructionParent(user) == entry)
      return true;
  }
  return false;
}

Value build_present_or_empty(Builder *b, Value root, Value address) {
  static const char name[] = "pagelane.no_array";
  if (LLVMIsAAllocaInst(root) || LLVMIsAConstant(root) ||
      (LLVMIsAArgument(root) &&
       is_read_at_entry(root, LLVMGetEntryBasicBlock(LLVMGetParamParent(root)))))
    return address;
  Value empty = LLVMGetNamedGlobal(b->module, name);
  if (!empty)
    empty = ir_private_constant(b->module, name,
                                LLVMConstNull(descriptor_type(b, DESCRIPTOR_MOST_RANK)));
  return build_select(b, LLVMBuildIsNull(b->llvm, root, ""), empty, address);
}

bool is_descriptor_type(Type type) {
  if (!ir_is_kind(type, LLVMStructTypeKind) || !LLVMIsLiteralStruct(type) ||
      LLVMCountStructElementTypes(type) <= DESCRIPTOR_DIMENSIONS)
    return false;
  return ir_is_kind(LLVMStructGetTypeAtIndex(type, DESCRIPTOR_BASE), LLVMPointerTypeKind) &&
         ir_is_kind(LLVMStructGetTypeAtIndex(type, DESCRIPTOR_DIMENSIONS), LLVMArrayTypeKind);
}

bool is_tagged(Value access, const char *kind) {
  Value tag = LLVMGetMetadata(access, ir_metadata_kind(LLVMGetValueContext(access), "tbaa"));
  for (Value type = tag ? LLVMGetOperand(tag, 0) : NULL; type && LLVMGetNumOperands(type) > 1;
       type = LLVMGetOperand(type, 1)) {
    unsigned length = 0;
    const char *name = LLVMGetMDString(LLVMGetOperand(type, 0), &length);
    if (length == strlen(kind) && !memcmp(name, kind, length))
      return true;
  }
  return false;
}

Value build_rerooted(Builder *b, Value address, Value root, Value new_root) {
  if (address == root)
    return new_root;
  Value base = build_rerooted(b, LLVMGetOperand(address, 0), root, new_root);
  Value copy = LLVMInstructionClone(address);
  LLVMSetOperand(copy, 0, base);
  LLVMInsertIntoBuilder(b->llvm, copy);
  return copy;
}

// Gives false unless all that `address` serves is to load fields.
static bool list_loads(Arena *arena, Value address, Value copy, Values *loads) {
  EACH_USE (use, address) {
    Value user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) && is_plain_access(user))
      VEC_PUSH(arena, loads, user);
    else if (user != copy &&
             (!LLVMIsAGetElementPtrInst(user) || ir_strip_constant_offsets(user) == user ||
              !list_loads(arena, user, NULL, loads)))
      return false;
  }
  return true;
}

void read_original_descriptors(Arena *arena, Builder *b, Value function) {
  Values copies = {0};
  EACH_FUNCTION_INSTRUCTION (copy, function)
    if (ir_is_intrinsic(copy, "llvm.memcpy") && is_tagged(copy, DESCRIPTOR_TAG) &&
        ir_is_fixed_local(LLVMGetOperand(copy, 0)))
      VEC_PUSH(arena, &copies, copy);
  while (copies.count) {
    Value copy = VEC_POP(&copies), local = LLVMGetOperand(copy, 0);
    Values loads = {0};
    if (!list_loads(arena, local, copy, &loads))
      continue;
    build_before(b, copy);
    VEC_EACH (load, &loads) {
      LLVMSetOperand(*load, 0,
                     build_rerooted(b, accessed_pointer(*load), local, LLVMGetOperand(copy, 1)));
      llvm_move_before(*load, copy);
    }
    LLVMInstructionEraseFromParent(copy);
  }
}
