// A simd loop on its way to a VP loop. Steps that can fail give NULL, or the cause and its cure.
#ifndef PAGELANE_PASSES_SIMD_SIMD_LOOP_H
#define PAGELANE_PASSES_SIMD_SIMD_LOOP_H

#include "passes/ir/evolution.h"
#include "passes/vectorize/outline.h"

#define SIMD_MARKER "__pagelane_simd_loop"
#define SIMD_START "__pagelane_simd_start" // wraps the constant that a clause's copy starts with

typedef struct SimdLoop {
  // As clang wrote it, valid until the function is simplified.
  Block preheader, header, latch;
  Value variable; // that counts the iterations
  int64_t safelen, simdlen;
  bool is_ordered;
  bool is_concurrent; // Fortran's `do concurrent`, which promises less
  // From then on.
  Value marker;
  const struct Declaration *counter_declaration;
  const Map *declarations; // of all locals of the function
  MarkedLoop blocks;
  Value counter;
  int inlined;           // instructions
  bool has_large_callee; // which LLVM might not inline
  bool shares_copy;      // lanes would write to one copy of a clause's array
  bool may_lack_atomic;  // lanes may meet, and flang drops `atomic` and `ordered` without a trace
  const char *obstacle;
} SimdLoop;
typedef VEC(SimdLoop) SimdLoops;

#define EACH_LOOP_INSTRUCTION(instruction, loop)                                                   \
  VEC_EACH (instruction##_block, &(loop)->blocks.body)                                             \
    EACH_INSTRUCTION (instruction, *instruction##_block)

// An instruction at the line that users know the loop by.
static inline Value simd_loop_place(const SimdLoop *loop) {
  return LLVMGetBasicBlockTerminator(loop->is_concurrent ? loop->header : loop->latch);
}

// simd.c: starts the body of a simd loop. At most one of the lengths is not 0.
void build_vp_marker(PassContext *context, int64_t safelen, int64_t simdlen);

// variants.c: whether the module has a `declare simd` function that other files can call.
bool define_variants(PassContext *context);

// recognize.c: outer loops come before those inside them.
SimdLoops simd_loops_of(Arena *arena, Value function, bool are_concurrent);

// rows.c: gives a collapsed nest an outer loop again.
void split_into_rows(PassContext *context, SimdLoop *loop);

// copies.c
void detach_reduction_copies(PassContext *context, Flow *flow, const SimdLoop *loop);
void localize_conditional_records(PassContext *context, Flow *flow, const SimdLoop *loop);

// isolate.c
// Marks the loops without an obstacle, inlines their callees and puts variables in registers.
void isolate_loops(PassContext *context, Value function, SimdLoops *loops);
// Whether `local` is a variable that the program declares ahead of the directive.
bool is_outer_local(const SimdLoop *loop, Value local);
bool is_private_local(const SimdLoop *loop, Value local);
// Whether `local` is a clause's copy that is used outside the body too.
bool is_shared_copy(const SimdLoop *loop, Value local);
void remove_scaffolding(PassContext *context, Value function, const SimdLoops *loops);

// carried.c: turns the variables that pass from one iteration to the next into folds.
const char *fold_carried_variables(PassContext *context, SimdLoop *loop);

// sections.c
const char *fold_array_updates(PassContext *context, Flow *flow, SimdLoop *loop);
bool writes_shared_copy(Arena *arena, const SimdLoop *loop);

// dependences.c
const char *memory_obstacle(PassContext *context, Evolution *evolution, SimdLoop *loop);

// benefit.c
// Whether the body is one block whose accesses are all consecutive, with nothing that LLVM's
// vectorizer does worse.
bool suits_llvm(PassContext *context, Evolution *evolution, SimdLoop *loop);
// Whether a long inner loop has a consecutive store, which lanes would scatter.
bool streams_inside(PassContext *context, Evolution *evolution, SimdLoop *loop);

#endif
