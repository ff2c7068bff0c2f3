// LLVM's utilities that its C interface lacks, wrapped in plugin/passes/.
#ifndef PAGELANE_PASSES_IR_UTILITIES_H
#define PAGELANE_PASSES_IR_UTILITIES_H

#include "passes/ir/ir.h"

// Moves `instruction` and all after it to a new block, which the old one branches to.
Block llvm_split_block(Value instruction);
void llvm_split_edge(Block from, Block to);
void llvm_move_before(Value instruction, Value position);
void llvm_remove_unreachable_blocks(Value function);
// Moves a region that is entered at blocks[0] to a new function. Locals outside it stay.
bool llvm_can_extract(Block *blocks, int count);
Value llvm_extract_function(Block *blocks, int count, const char *suffix);
// The copy joins the end of the module.
Value llvm_clone_function(Value function);
// Gives a new function debug information of its own, in the file of `model`, which has some.
void llvm_describe_like(Value function, Value model);
void llvm_replace_incoming_block(Block block, Block from, Block to);
bool llvm_inline_call(Value call);
bool llvm_is_interposable(Value global);
bool llvm_is_inline_viable(Value function);
bool llvm_are_inline_compatible(Value caller, Value callee);
bool llvm_has_address_taken(Block block);

// The scalar that all lanes of `vector` are seen to hold, or NULL.
Value llvm_splat_of(Value vector);
Value llvm_constant_splat(Type vector, Value scalar);
bool llvm_is_speculatable(Value instruction);
// Whether two instructions do the same to their operands.
bool llvm_is_same_operation(Value left, Value right);
bool llvm_reads_memory(Value instruction);
bool llvm_writes_memory(Value instruction);
bool llvm_has_side_effects(Value instruction);
// Copies wrap, exactness and fast-math flags, if `to` is an instruction.
void llvm_copy_flags(Value to, Value from);
// Removes the flags, attributes and metadata that hold only where `instruction` stood.
void llvm_drop_assumptions(Value instruction);

// Whether an intrinsic works lane by lane on vectors; if so, which operands stay scalar and which
// (-1 being the result) name its overload.
bool llvm_intrinsic_is_lanewise(unsigned id);
bool llvm_intrinsic_operand_is_scalar(unsigned id, int operand);
bool llvm_intrinsic_is_overloaded_on(unsigned id, int operand);

#endif
