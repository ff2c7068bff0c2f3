// Scalar evolution and questions about pointers: LLVM's analyses, wrapped in plugin/passes/, and
// what evolution.c builds on them.
#ifndef PAGELANE_PASSES_IR_EVOLUTION_H
#define PAGELANE_PASSES_IR_EVOLUTION_H

#include "passes/ir/flow.h"
#include "passes/pipeline.h"
#include "support/map.h"

// The loops of a function and how values change in them. Stale once its branches change.
typedef struct Evolution Evolution;
// An llvm::SCEV. Equal formulas are the same pointer.
typedef const struct FormulaNode *Formula;

// First gives each loop, where it can, a preheader, one latch and exits of its own.
Evolution *evolution_create(PassHost *host, Value function);
void evolution_dispose(Evolution *evolution);
FlowLoop *evolution_loop_of(Evolution *evolution, Block block);
bool evolution_strictly_dominates(Evolution *evolution, Block above, Block below);
static inline bool evolution_dominates(Evolution *evolution, Block above, Block below) {
  return above == below || evolution_strictly_dominates(evolution, above, below);
}
// A bound on how often the loop goes round again, or NULL.
Formula evolution_repeats(Evolution *evolution, FlowLoop *loop);
// How often it does go round again, or NULL.
Formula evolution_exact_repeats(Evolution *evolution, FlowLoop *loop);

Formula formula_of(Evolution *evolution, Value value);
Type formula_type(Formula formula);
// NULL for pointers into different objects.
Formula formula_difference(Evolution *evolution, Formula left, Formula right);
// The loop in which `formula` is start + step * iteration, or NULL.
FlowLoop *formula_recurrence(Formula formula, Formula *start, Formula *step);
Formula formula_times(Evolution *evolution, Formula formula, int64_t factor);
// The pointer that an address is an offset from, or NULL.
Value formula_base(Evolution *evolution, Formula address);
// Moves each extension from an integer of `bits` down to the leaves.
Formula formula_widen_leaves(Evolution *evolution, Formula formula, unsigned bits);
// What `formula` would be if no narrow integer in it wrapped around.
Formula formula_without_wrapping(Evolution *evolution, Formula formula);
// Bounds on its signed value, both included.
void formula_range(Evolution *evolution, Formula formula, int64_t *low, int64_t *high);
// Whether the offset of `address` from its base is bounded by more than the width of an int.
bool address_range(Evolution *evolution, Formula address, int64_t *low, int64_t *high);
// NULL if it is not a constant.
Value formula_constant(Formula formula);
// Whether `formula`, which may be NULL, is a constant of at most 64 bits; if so, its signed value.
bool formula_is_number(Formula formula, int64_t *number);
bool formula_is_invariant(Evolution *evolution, Formula formula, FlowLoop *loop);
bool formula_can_expand(Evolution *evolution, Formula formula, Value before);
Value formula_expand(Evolution *evolution, Formula formula, Value before);

// The source location of the loop's statement, or NULL.
LLVMMetadataRef loop_start(FlowLoop *loop);
bool loop_is_simplified(FlowLoop *loop);
bool loop_is_innermost(FlowLoop *loop);
// NULL if there is none, or more than one.
Block loop_exiting_block(FlowLoop *loop);
// Those of inner loops included. The array belongs to the loop.
const Block *loop_blocks(FlowLoop *loop);
int loop_block_count(FlowLoop *loop);
#define EACH_LOOP_BLOCK(block, loop)                                                               \
  for (Block block, *block##_at = (Block *)loop_blocks(loop),                                      \
                    *block##_end = block##_at + loop_block_count(loop);                            \
       block##_at < block##_end && (block = *block##_at); block##_at++)
void loop_set_property(FlowLoop *loop, const char *name, unsigned value);
// Whether the property is there, and not 0.
bool loop_has_property(FlowLoop *loop, const char *name);
// 0 if it is not there.
int loop_property(FlowLoop *loop, const char *name);
bool loop_has_unroll_hint(FlowLoop *loop);
// Whether the loop, or one inside it, has the property.
bool nest_has_property(Evolution *evolution, FlowLoop *loop, const char *name);

// Passes each value that is used after the loop through a phi at the loop's exit.
void evolution_close_loop(Evolution *evolution, FlowLoop *loop);
// Each takes a loop in a closed nest.
void evolution_rotate(Evolution *evolution, PassHost *host, FlowLoop *loop);
void evolution_unroll_rotated(Evolution *evolution, PassHost *host, FlowLoop *loop, int count);
// Runs `count` iterations in each trip, and the rest after the loop. Leaves `evolution` stale.
void evolution_unroll(Evolution *evolution, PassHost *host, FlowLoop *loop, int count);
bool loop_can_copy(FlowLoop *loop);
// Copies the blocks, to be entered from `entrance` in place of `preheader`. Maps each block and
// instruction to its copy.
void loop_clone_blocks(Arena *arena, FlowLoop *loop, Block preheader, Block entrance, Map *copies);
// The same for a closed loop, whose exits the copy then shares.
void loop_copy(Arena *arena, FlowLoop *loop, Block preheader, Block entrance, Map *copies);

// Adds each object that `pointer` may be based on.
void llvm_add_underlying_objects(Arena *arena, Values *found, Value pointer);
Values underlying_objects(Arena *arena, Value pointer);
// Whether `object` is fresh memory from a call, such as malloc's.
bool llvm_is_allocation(Value object);
bool llvm_may_be_captured(Value object);
// The size of the object that starts at `pointer`, or 0 if that is not certain.
int64_t llvm_object_bytes(Value pointer, LLVMTargetDataRef layout);
// Whether `instruction` may write, or else read, what `access` touches at any offset from `base`.
bool evolution_may_touch(Evolution *evolution, Value instruction, bool writes, Value access,
                         Value base);

typedef struct CallEffects {
  bool reads_arguments, writes_arguments; // through its pointer arguments
  bool reads_others, writes_others;       // other memory that the program can name, errno aside
  bool writes_hidden;                     // memory that it cannot
  bool may_free, will_return;
} CallEffects;
CallEffects llvm_call_effects(Value call);
// Whether a call returns, and writes nothing but errno and what its arguments point to.
bool call_is_contained(Value call);

// The first instruction of `block` that code may be put before.
Value llvm_first_insertion_point(Block block);
// Turns allocas that are only loaded and stored into registers.
void llvm_promote_locals(Value function, Value *locals, int count);

#endif
