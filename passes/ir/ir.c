// Iteration over IR and questions about it.
#include "passes/ir/ir.h"

#include "passes/ir/utilities.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <unistd.h>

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

bool ir_is_kind(Type type, LLVMTypeKind kind) { return LLVMGetTypeKind(type) == kind; }

bool ir_is_fixed_local(Value value) {
  return LLVMIsAAllocaInst(value) && LLVMIsConstant(LLVMGetOperand(value, 0)) &&
         LLVMGetInstructionParent(value) == LLVMGetEntryBasicBlock(ir_function_of(value));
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

Value ir_callee(Value value) {
  bool is_call = LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
  return is_call ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool ir_calls_prefix(Value value, const char *prefix) {
  Value callee = ir_callee(value);
  return callee && !strncmp(ir_name(callee), prefix, strlen(prefix));
}

bool ir_is_intrinsic(Value value, const char *name) {
  Value callee = ir_callee(value);
  unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
  return id && id == LLVMLookupIntrinsicID(name, strlen(name));
}

bool ir_is_any_intrinsic(Value value, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (ir_is_intrinsic(value, names[i]))
      return true;
  return false;
}

Values ir_calls_of(Arena *arena, LLVMModuleRef module, const char *name) {
  Values calls = {0};
  Value callee = LLVMGetNamedFunction(module, name);
  if (!callee)
    return calls;
  EACH_FUNCTION (function, module)
    EACH_FUNCTION_INSTRUCTION (instruction, function)
      if (ir_callee(instruction) == callee)
        VEC_PUSH(arena, &calls, instruction);
  return calls;
}

Value ir_first_call(Value function, Value callee) {
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    if (ir_callee(instruction) == callee)
      return instruction;
  return NULL;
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

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(Value function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void ir_add_attribute(Value function, const char *name, uint64_t value) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(LLVMGetValueContext(function), attribute_kind(name), value));
}

void ir_remove_attribute(Value function, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

const char *ir_text_attribute(Arena *arena, Value function, const char *name) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
  if (!attribute)
    return NULL;
  unsigned length;
  const char *text = LLVMGetStringAttributeValue(attribute, &length);
  return length ? arena_copy_text(arena, text, length) : "";
}

void ir_set_text_attribute(Value function, const char *name, const char *text) {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateStringAttribute(LLVMGetValueContext(function), name,
                                                    strlen(name), text, strlen(text)));
}

LLVMAttributeRef *ir_attributes(Arena *arena, Value function, unsigned *count) {
  *count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
  LLVMAttributeRef *attributes = ARENA_ARRAY(arena, LLVMAttributeRef, *count);
  LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
  return attributes;
}

static LLVMAttributeIndex parameter_index(Value parameter) {
  LLVMAttributeIndex index = 1;
  while ((parameter = LLVMGetPreviousParam(parameter)))
    index++;
  return index;
}

bool ir_is_restricted(Value parameter) {
  return LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(parameter), parameter_index(parameter),
                                     attribute_kind("noalias"));
}

void ir_set_restricted(Value parameter) {
  LLVMAddAttributeAtIndex(
      LLVMGetParamParent(parameter), parameter_index(parameter),
      LLVMCreateEnumAttribute(LLVMGetValueContext(parameter), attribute_kind("noalias"), 0));
}

bool ir_call_has_attribute(Value call, const char *name) {
  return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void ir_call_add_attribute(Value call, const char *name) {
  LLVMAddCallSiteAttribute(
      call, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(LLVMGetValueContext(call), attribute_kind(name), 0));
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

// Flang names each file from a folder of its own, and clang from the one that it runs in.
static SourceLocation seen_from_here(Arena *arena, SourceLocation location) {
  char here[PATH_MAX];
  if (*location.file == '/' || !*location.folder || !getcwd(here, sizeof here))
    return location;
  const char *path = arena_format(arena, "%s/%s", location.folder, location.file);
  size_t length = strlen(here);
  location.file =
      strncmp(path, here, length) == 0 && path[length] == '/' ? path + length + 1 : path;
  location.folder = arena_format(arena, "%s", here);
  return location;
}

static const char *file_part(Arena *arena, LLVMMetadataRef file,
                             const char *(*part)(LLVMMetadataRef, unsigned *)) {
  unsigned length = 0;
  const char *text = file ? part(file, &length) : NULL;
  return length ? arena_copy_text(arena, text, length) : "";
}

SourceLocation ir_location_in(Arena *arena, LLVMModuleRef module, LLVMMetadataRef place) {
  LLVMMetadataRef file = place ? LLVMDIScopeGetFile(LLVMDILocationGetScope(place)) : NULL;
  const char *name = file_part(arena, file, LLVMDIFileGetFilename);
  if (!*name) {
    size_t size;
    name = LLVMGetSourceFileName(module, &size);
    return (SourceLocation){arena_copy_text(arena, name, size), .folder = ""};
  }
  SourceLocation location = {name, LLVMDILocationGetLine(place), LLVMDILocationGetColumn(place),
                             file_part(arena, file, LLVMDIFileGetDirectory)};
  return ir_is_fortran(module) ? seen_from_here(arena, location) : location;
}

SourceLocation ir_location(Arena *arena, Value instruction) {
  return ir_location_in(arena, LLVMGetGlobalParent(ir_function_of(instruction)),
                        LLVMInstructionGetDebugLoc(instruction));
}

const char *ir_place(Arena *arena, Value instruction) {
  SourceLocation location = ir_location(arena, instruction);
  if (location.line)
    return arena_format(arena, "%s:%u", location.file, location.line);
  return arena_format(arena, "%s: in %s", location.file, ir_name(ir_function_of(instruction)));
}

static bool may_fuse(Value value, LLVMOpcode opcode) {
  return ir_opcode(value) == opcode && LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

bool is_fused_product(Value value) {
  Value sum = may_fuse(value, LLVMFMul) ? ir_only_user(value) : NULL;
  return sum && (may_fuse(sum, LLVMFAdd) || may_fuse(sum, LLVMFSub)) &&
         (LLVMGetOperand(sum, 0) == value || !is_fused_product(LLVMGetOperand(sum, 0)));
}

bool is_hint(Value instruction) {
  static const char *const hints[] = {"llvm.lifetime.start", "llvm.lifetime.end",
                                      "llvm.assume",         "llvm.experimental.noalias.scope.decl",
                                      "llvm.prefetch",       "llvm.fake.use"};
  return ir_is_any_intrinsic(instruction, hints, COUNT_OF(hints));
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

bool ir_can_inline(Value caller, Value callee) {
  return !LLVMIsDeclaration(callee) && !llvm_is_interposable(callee) &&
         llvm_is_inline_viable(callee) && llvm_are_inline_compatible(caller, callee);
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

bool may_inline(Value call) {
  Value caller = ir_function_of(call), callee = ir_callee(call);
  return callee && callee != caller && ir_can_inline(caller, callee) &&
         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
         !ir_has_attribute(callee, "noinline") && !ir_has_attribute(callee, "noreturn") &&
         !ir_first_call(callee, callee);
}
