// Gives a vector unit the parallel loops that cannot be read as nests, such as those whose inner
// loops end when the data say so. Each iteration must write elements of its own, which nothing else
// in the loop can reach, as far as types and objects show. A copy of the loop becomes a VP loop.
#include "passes/ir/utilities.h"
#include "passes/ir/versions.h"
#include "passes/stage/stage.h"
#include "passes/tile/emit.h"
#include "passes/tile/tile.h"
#include "passes/vectorize/outline.h"
#include "passes/vectorize/vectorize.h"

#include <stdlib.h>

typedef struct Ragged {
  PassContext *context;
  Evolution *evolution;
  FlowLoop *loop;
  Values instructions, accesses;
  Map knowable; // by value
} Ragged;

static int64_t bytes_of(const Ragged *r, Value access) {
  return (int64_t)LLVMStoreSizeOfType(r->context->builder->layout, accessed_type(access));
}

static bool counts_in_32_bits(const Ragged *r) {
  return LLVMGetIntTypeWidth(formula_type(evolution_exact_repeats(r->evolution, r->loop))) <= 32;
}

// Even if it wraps, a subscript of 32 bits that moves by one returns to no element within as many
// iterations as a counter of 32 bits makes.
static bool writes_own_element(const Ragged *r, Value store) {
  Formula address = formula_of(r->evolution, accessed_pointer(store)), start, step;
  Value base = formula_base(r->evolution, address);
  Formula steady = formula_without_wrapping(r->evolution, address);
  bool may_wrap = steady != address;
  int64_t stride;
  if (!base || formula_recurrence(steady, &start, &step) != r->loop ||
      !formula_is_number(step, &stride) ||
      (may_wrap && (llabs(stride) != bytes_of(r, store) || !counts_in_32_bits(r))))
    return false;
  VEC_EACH (other, &r->accesses)
    if (formula_of(r->evolution, accessed_pointer(*other)) == address
            ? bytes_of(r, *other) > llabs(stride)
            : evolution_may_touch(r->evolution, *other, LLVMIsAStoreInst(*other), store, base))
      return false;
  return true;
}

// What a phi of an inner loop starts with, or else `value` itself.
static Value at_first(const Ragged *r, Value value) {
  Block block = LLVMIsAPHINode(value) ? LLVMGetInstructionParent(value) : NULL;
  FlowLoop *inner =
      loop_defines(r->loop, value) && block ? evolution_loop_of(r->evolution, block) : NULL;
  return inner && inner != r->loop && loop_header(inner) == block && loop_preheader(inner)
             ? ir_incoming(value, loop_preheader(inner))
             : value;
}

// Whether LLVM may come to know it, if only in the first iteration of an inner loop.
static bool is_knowable(Ragged *r, Value value) {
  static bool answers[] = {false, true};
  value = at_first(r, value);
  const bool *known = loop_defines(r->loop, value) ? map_get(&r->knowable, value) : &answers[true];
  if (known)
    return *known;
  bool knowable = !LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != loop_header(r->loop);
  map_put(r->context->arena, &r->knowable, value, &answers[knowable]);
  for (int i = 0; knowable && i < LLVMGetNumOperands(value); i++)
    knowable = is_knowable(r, LLVMGetOperand(value, i));
  map_put(r->context->arena, &r->knowable, value, &answers[knowable]);
  return knowable;
}

// The VP loop's body would not learn of constants that its function does; see emit_constants.c.
static bool may_round_otherwise(Ragged *r, Value call) {
  bool is_product = ir_is_intrinsic(call, "llvm.fmuladd");
  if (!is_product && !is_power(call))
    return false;
  int knowable = 0;
  for (int i = 0; i < 2; i++) {
    Value operand = LLVMGetOperand(call, i);
    if (is_product && LLVMIsNull(at_first(r, operand)))
      return false;
    knowable += (is_product || !LLVMIsConstant(operand)) && is_knowable(r, operand);
  }
  return knowable > is_product;
}

static bool is_parallel(Ragged *r) {
  EACH_LOOP_BLOCK (block, r->loop)
    EACH_INSTRUCTION (instruction, block) {
      VEC_PUSH(r->context->arena, &r->instructions, instruction);
      if (is_plain_access(instruction))
        VEC_PUSH(r->context->arena, &r->accesses, instruction);
    }
  bool stores = false;
  VEC_EACH (instruction, &r->instructions) {
    stores |= LLVMIsAStoreInst(*instruction) != NULL;
    if (LLVMIsAStoreInst(*instruction) ? !writes_own_element(r, *instruction)
                                       : ir_calls_prefix(*instruction, VP_LOOP_MARKER) ||
                                             ir_calls_prefix(*instruction, "__errno_location") ||
                                             may_round_otherwise(r, *instruction))
      return false;
  }
  return stores;
}

// The increment may be shared with an inner loop, and would then leave that through a phi.
static void count_in_latch(Builder *b, const MarkedLoop *loop, Value counter) {
  Value next = ir_incoming(counter, loop->latch), own = LLVMInstructionClone(next);
  build_before(b, LLVMGetBasicBlockTerminator(loop->latch));
  LLVMInsertIntoBuilder(b->llvm, own);
  ir_replace_operand(counter, next, own);
}

// Gives NULL, and leaves the loop as it was, unless it has the form of a VP loop.
static Value mark(Ragged *r) {
  Builder *b = r->context->builder;
  Block header = loop_header(r->loop);
  Block start = ir_successor(header, !loop_contains(r->loop, ir_successor(header, 0)));
  build_before(b, ir_first_non_phi(start));
  build_located_at(b, LLVMGetBasicBlockTerminator(header));
  Value marker = build_vp_marker_of_nest(b, "");
  Flow *flow = flow_create(ir_function_of(marker));
  MarkedLoop marked;
  Counting counting;
  bool fits = !marked_loop_find(r->context->arena, flow, marker, &marked) &&
              marked.header == header && !marked_loop_counting(&marked, &counting);
  flow_dispose(flow);
  if (fits)
    count_in_latch(b, &marked, counting.counter);
  else
    LLVMInstructionEraseFromParent(marker);
  return fits ? marker : NULL;
}

// LLVM might unroll the original completely, and then know its counter.
static Value build_stays_as_written(const Ragged *r, Value repeats) {
  enum { MOST_UNROLLED_INSTRUCTIONS = 900 };
  Builder *b = r->context->builder;
  Value most = ir_int(b->i64, MOST_UNROLLED_INSTRUCTIONS / r->instructions.count);
  repeats = LLVMBuildZExt(b->llvm, repeats, b->i64, "");
  return build_and(b, build_is_constant(b, repeats), build_compare(b, repeats, LLVMIntULT, most));
}

// The first test hides the copy from the inliner, as in emit_entry.c.
static void enter_copy(const Ragged *r, Value repeats, Block copy) {
  Builder *b = r->context->builder;
  Block preheader = loop_preheader(r->loop),
        test = LLVMInsertBasicBlockInContext(b->context, copy, "");
  Block original = llvm_split_block(LLVMGetBasicBlockTerminator(preheader));
  build_at_end(b, test);
  LLVMBuildCondBr(b->llvm, build_stays_as_written(r, repeats), original, copy);
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(preheader));
  build_at_end(b, preheader);
  Value address = ir_private_constant(b->module, "pagelane.hidden", ir_int(b->i8, 0));
  LLVMBuildCondBr(b->llvm, build_is_constant(b, address), original, test);
}

// Lanes that have finished wait for the others, so the unit must be much the faster.
static bool outweighs_waiting(const Figures *figures) {
  enum { LEAST_SPEED_RATIO = 4 };
  return figures->vector.pipes * figures->processor.floating >= LEAST_SPEED_RATIO;
}

bool give_ragged_loop_to_unit(PassContext *context, Evolution *evolution, FlowLoop *loop) {
  Ragged r = {context, evolution, .loop = loop};
  if (!outweighs_waiting(&context->machine->figures) || !loop_is_simplified(loop) ||
      loop_exiting_block(loop) != loop_header(loop) || loop_latch(loop) == loop_header(loop) ||
      loop_has_unroll_hint(loop) || !loop_can_copy(loop))
    return false;
  Formula repeats = evolution_exact_repeats(evolution, loop);
  Value marker = repeats &&
                         formula_can_expand(evolution, repeats,
                                            LLVMGetBasicBlockTerminator(loop_preheader(loop))) &&
                         is_parallel(&r)
                     ? mark(&r)
                     : NULL;
  if (!marker)
    return false;
  Value count =
      formula_expand(evolution, repeats, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
  loop_set_property(loop, STAGE_OFF_PROPERTY, 1);
  Block copy = copy_loop(context->arena, context->builder, evolution, loop, &(Map){0});
  LLVMInstructionEraseFromParent(marker);
  enter_copy(&r, count, copy);
  return true;
}
