// Iteration over IR and questions about it.
#include "passes/ir/ir.h"

#include "passes/ir/utilities.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

Value ir_next_phi(Value phi) { return LLVMIsAPHINode(LLVMGetNextInstruction(phi)); }

Value ir_first_non_phi(Block block) {
  Value instruction = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

static Value first_from(Block block) {
  for (; block; block = LLVMGetNextBasicBlock(block))
    if (LLVMGetFirstInstruction(block))
      return LLVMGetFirstInstruction(block);
  return NULL;
}

Value ir_first_in_function(Value function) { return first_from(LLVMGetFirstBasicBlock(function)); }

Value ir_next_in_function(Value instruction) {
  Value next = LLVMGetNextInstruction(instruction);
  return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMOpcode ir_opcode(Value value) { return LLVMGetInstructionOpcode(value); }

const char *ir_name(Value value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

Value ir_function_of(Value instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

bool block_defines(Block block, Value value) {
  return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block;
}

bool ir_is_kind(Type type, LLVMTypeKind kind) { return LLVMGetTypeKind(type) == kind; }

bool ir_is_fixed_local(Value value) {
  return LLVMIsAAllocaInst(value) && LLVMIsConstant(LLVMGetOperand(value, 0)) &&
         LLVMGetInstructionParent(value) == LLVMGetEntryBasicBlock(ir_function_of(value));
}

bool is_offset(Value value) {
  return LLVMIsAGetElementPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

Value without_offsets(Value pointer) {
  while (is_offset(pointer))
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

Value ir_strip_constant_offsets(Value pointer) {
  if (!LLVMIsAGetElementPtrInst(pointer))
    return pointer;
  for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
    if (!LLVMIsConstant(LLVMGetOperand(pointer, i)))
      return pointer;
  return ir_strip_constant_offsets(LLVMGetOperand(pointer, 0));
}

bool ir_is_vector(Type type) {
  return ir_is_kind(type, LLVMVectorTypeKind) || ir_is_kind(type, LLVMScalableVectorTypeKind);
}

bool ir_is_floating(Type type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return (kind >= LLVMHalfTypeKind && kind <= LLVMPPC_FP128TypeKind) || kind == LLVMBFloatTypeKind;
}

int ir_instruction_count(Value function) {
  int count = 0;
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    count++;
  return count;
}

unsigned ir_metadata_kind(LLVMContextRef context, const char *name) {
  return LLVMGetMDKindIDInContext(context, name, strlen(name));
}

bool ir_constant(Value value, int64_t *result) {
  Type type = LLVMTypeOf(value);
  if (!LLVMIsAConstantInt(value) || !ir_is_kind(type, LLVMIntegerTypeKind) ||
      LLVMGetIntTypeWidth(type) > 64)
    return false;
  *result = LLVMConstIntGetSExtValue(value);
  return true;
}

void ir_drop_unused_declaration(LLVMModuleRef module, const char *name) {
  Value function = LLVMGetNamedFunction(module, name);
  if (function && LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
    LLVMDeleteFunction(function);
}

void ir_replace(Value instruction, Value replacement) {
  LLVMReplaceAllUsesWith(instruction, replacement);
  LLVMInstructionEraseFromParent(instruction);
}

void ir_replace_operand(Value user, Value operand, Value replacement) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++)
    if (LLVMGetOperand(user, i) == operand)
      LLVMSetOperand(user, i, replacement);
}

Value ir_only_user(Value value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

Value ir_private_constant(LLVMModuleRef module, const char *name, Value initializer) {
  Value global = LLVMAddGlobal(module, LLVMTypeOf(initializer), name);
  LLVMSetInitializer(global, initializer);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, true);
  return global;
}

int ir_successor_count(Block block) {
  return (int)LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

Block ir_successor(Block block, int index) {
  return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), index);
}

Blocks ir_predecessors(Arena *arena, Block block) {
  Blocks predecessors = {0};
  EACH_USE (use, LLVMBasicBlockAsValue(block))
    if (LLVMIsAInstruction(LLVMGetUser(use)))
      VEC_PUSH(arena, &predecessors, LLVMGetInstructionParent(LLVMGetUser(use)));
  return predecessors;
}

Value ir_incoming(Value phi, Block predecessor) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == predecessor)
      return LLVMGetIncomingValue(phi, i);
  return NULL;
}

void ir_add_incoming(Value phi, Value value, Block predecessor) {
  LLVMAddIncoming(phi, &value, &predecessor, 1);
}

bool ir_is_fortran(LLVMModuleRef module) {
  static const char producers[] = "llvm.ident", flang[] = "flang version";
  Value producer;
  if (LLVMGetNamedMetadataNumOperands(module, producers) != 1)
    return false;
  LLVMGetNamedMetadataOperands(module, producers, &producer);
  unsigned length = 0;
  const char *name = LLVMGetMDString(LLVMGetOperand(producer, 0), &length);
  return name && memmem(name, length, flang, strlen(flang));
}

static bool may_fuse(Value value, LLVMOpcode opcode) {
  return ir_opcode(value) == opcode && LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

bool is_fused_product(Value value) {
  Value sum = may_fuse(value, LLVMFMul) ? ir_only_user(value) : NULL;
  return sum && (may_fuse(sum, LLVMFAdd) || may_fuse(sum, LLVMFSub)) &&
         (LLVMGetOperand(sum, 0) == value || !is_fused_product(LLVMGetOperand(sum, 0)));
}

bool is_plain_access(Value instruction) {
  return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
         !LLVMGetVolatile(instruction) &&
         LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

Value accessed_pointer(Value access) { return LLVMGetOperand(access, !LLVMIsALoadInst(access)); }

Type accessed_type(Value access) {
  return LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0));
}

Value ir_back_up_body(Value function) {
  EACH_BLOCK (block, function)
    if (llvm_has_address_taken(block))
      return NULL;
  LLVMMetadataRef description = LLVMGetSubprogram(function);
  LLVMGlobalEraseMetadata(function, ir_metadata_kind(LLVMGetValueContext(function), "dbg"));
  Value backup = llvm_clone_function(function);
  if (description)
    LLVMSetSubprogram(function, description);
  return backup;
}
