// Short names for LLVM's C interface, iterators, and questions about values.
#ifndef PAGELANE_PASSES_IR_IR_H
#define PAGELANE_PASSES_IR_IR_H

#include "support/vec.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>

typedef LLVMValueRef Value;
typedef LLVMTypeRef Type;
typedef LLVMBasicBlockRef Block;
typedef VEC(Value) Values;
typedef VEC(Block) Blocks;

// The body of any of these loops may erase the current item, and does not see what it inserts
// right after it.
#define IR_EACH(Item, item, first, next)                                                           \
  for (Item item = (first), item##_next; item && (item##_next = next(item), true);                 \
       item = item##_next)
#define EACH_FUNCTION(function, module)                                                            \
  IR_EACH(Value, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define EACH_BLOCK(block, function)                                                                \
  IR_EACH(Block, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define EACH_INSTRUCTION(instruction, block)                                                       \
  IR_EACH(Value, instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define EACH_PHI(phi, block)                                                                       \
  IR_EACH(Value, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), ir_next_phi)
#define EACH_FUNCTION_INSTRUCTION(instruction, function)                                           \
  IR_EACH(Value, instruction, ir_first_in_function(function), ir_next_in_function)
#define EACH_USE(use, value) IR_EACH(LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)

Value ir_next_phi(Value phi);
Value ir_first_non_phi(Block block);
Value ir_first_in_function(Value function);
Value ir_next_in_function(Value instruction);

// The opcode of an instruction; 0 for any other value.
LLVMOpcode ir_opcode(Value value);
const char *ir_name(Value value);
Value ir_function_of(Value instruction);
bool block_defines(Block block, Value value);
// Whether `value` is an integer constant of at most 64 bits; if so, its signed value.
bool ir_constant(Value value, int64_t *result);
bool ir_is_kind(Type type, LLVMTypeKind kind);
// Whether `value` is an alloca of constant size in an entry block.
bool ir_is_fixed_local(Value value);
// Whether `value` is a pointer plus an offset, as an instruction or as a constant.
bool is_offset(Value value);
Value without_offsets(Value pointer);
// What `pointer` is a constant offset from, by instructions.
Value ir_strip_constant_offsets(Value pointer);
// Of fixed length or scalable.
bool ir_is_vector(Type type);
bool ir_is_floating(Type type);
int ir_instruction_count(Value function);
unsigned ir_metadata_kind(LLVMContextRef context, const char *name);

// Whether `value` is a product that the code generator will fuse with the sum that uses it.
bool is_fused_product(Value value);
// Hints to the optimizer, which a copy of the code may leave out.
bool is_hint(Value instruction);
// A load or store that is neither volatile nor atomic.
bool is_plain_access(Value instruction);
Value accessed_pointer(Value access);
Type accessed_type(Value access);

// A call or an invoke.
bool ir_is_call(Value value);
// The function that `value` calls directly, or NULL.
Value ir_callee(Value value);
bool ir_calls(Value value, const char *name);
// Whether `value` calls a function whose name starts so.
bool ir_calls_prefix(Value value, const char *prefix);
// Whether `value` calls the intrinsic `name`, given without its type suffixes.
bool ir_is_intrinsic(Value value, const char *name);
bool ir_is_any_intrinsic(Value value, const char *const *names, int count);
// Whether `call` is one of the C library's mathematical functions, which can only set errno.
bool calls_libm(Value call);
// Clang calls these for a complex quotient, and for a product that came out as NaN.
bool calls_complex_helper(Value call);
// The direct calls of the function `name`, in the module's order.
Values ir_calls_of(Arena *arena, LLVMModuleRef module, const char *name);
// The first call of `callee` in `function`, or NULL.
Value ir_first_call(Value function, Value callee);
// Whether the body of `callee` may stand in `caller`, as far as LLVM's attributes and rules go.
bool ir_can_inline(Value caller, Value callee);
// Whether the callee is visible, fit for its caller and not recursive.
bool may_inline(Value call);
// Removes the declaration `name` if nothing uses it.
void ir_drop_unused_declaration(LLVMModuleRef module, const char *name);
// A copy that shares the debug information of `function`, and so must be deleted before the pass
// ends. NULL if the function has labels whose addresses are taken.
Value ir_back_up_body(Value function);
void ir_replace(Value instruction, Value replacement);
void ir_replace_operand(Value user, Value operand, Value replacement);
// The user of a value that is used exactly once, or NULL.
Value ir_only_user(Value value);
Value ir_private_constant(LLVMModuleRef module, const char *name, Value initializer);

int ir_successor_count(Block block);
Block ir_successor(Block block, int index);
// One entry for each edge.
Blocks ir_predecessors(Arena *arena, Block block);
// What `phi` takes from `predecessor`, or NULL.
Value ir_incoming(Value phi, Block predecessor);
void ir_add_incoming(Value phi, Value value, Block predecessor);

// Attributes of a function, by their names in IR. A missing text attribute gives NULL.
bool ir_has_attribute(Value function, const char *name);
void ir_add_attribute(Value function, const char *name, uint64_t value);
void ir_remove_attribute(Value function, const char *name);
const char *ir_text_attribute(Arena *arena, Value function, const char *name);
void ir_set_text_attribute(Value function, const char *name, const char *text);
LLVMAttributeRef *ir_attributes(Arena *arena, Value function, unsigned *count);
LLVMAttributeIndex ir_attribute_index(Value parameter);
// Whether a parameter is `restrict`.
bool ir_is_restricted(Value parameter);
void ir_set_restricted(Value parameter);
// Those of a call itself.
bool ir_call_has_attribute(Value call, const char *name);
void ir_call_add_attribute(Value call, const char *name);

// Whether flang made the module.
bool ir_is_fortran(LLVMModuleRef module);

typedef struct SourceLocation {
  const char *file;
  unsigned line, column;
  const char *folder; // that `file` starts from
} SourceLocation;

// Without debug locations, this is line 0 of the module's source file.
SourceLocation ir_location(Arena *arena, Value instruction);
SourceLocation ir_location_in(Arena *arena, LLVMModuleRef module, LLVMMetadataRef place);
// "file:line", or the function's name where there is no line.
const char *ir_place(Arena *arena, Value instruction);

#endif
