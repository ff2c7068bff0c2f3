// Chooses the lanes of a vector, the vectors in flight and the branches worth skipping.
#include "passes/vectorize/plan.h"

#include "passes/ir/utilities.h"
#include "passes/vectorize/folds.h"
#include "passes/vectorize/mathematics.h"
#include "passes/vectorize/scalable.h"
#include "passes/vectorize/vectorize.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
  MAX_PRIVATE_BYTES = 256 << 10, // of stack, for all lanes
  MAX_STEP_COST = 600,           // more vectors in flight would only swell the code
  SKIP_COST = 24,                // what a test and the risk of mispredicting it are worth
  SLOW_COST = 12,
  USUAL_CACHE_BYTES = 16 << 20, // of the last level, which LLVM does not know
};

VectorUnit vector_unit_of(PassContext *context, Value function) {
  TargetFacts facts = llvm_target_facts(context->host, function);
  VectorUnit unit = {.bits = facts.vector_bits,
                     .registers = facts.vector_registers,
                     .is_x86 = llvm_target_has(function, "+sse2"),
                     .fuses =
                         llvm_target_has(function, "+fma") && llvm_target_has(function, "+avx2")};
  // LLVM shuns 512 bits on all of Intel's CPUs, but only those before VBMI2 slow down for them.
  if (llvm_target_has(function, "+avx512vbmi2") &&
      !ir_text_attribute(context->arena, function, "prefer-vector-width"))
    unit.bits = 512;
  if (llvm_target_has(function, "+avx"))
    unit.masked_bits = llvm_target_has(function, "+avx512bw") ? 8 : 32;
  unit.gathers = llvm_target_has(function, "+avx512f") || llvm_target_has(function, "+fast-gather");
  return unit;
}

static int bits_of(const Body *body, Type type) {
  return LLVMTypeIsSized(type) && !ir_is_kind(type, LLVMStructTypeKind)
             ? (int)LLVMSizeOfTypeInBits(body->layout, type)
             : 0;
}

bool unit_masks(const VectorUnit *unit, const Body *body, Value access) {
  return unit->masked_bits && bits_of(body, accessed_type(access)) >= unit->masked_bits;
}

static bool is_scattered(const Body *body, Value instruction) {
  return is_plain_access(instruction) && body_is_varying(body, accessed_pointer(instruction));
}

bool is_stream(const Body *body, Value instruction) {
  if (!LLVMIsALoadInst(instruction) || !is_plain_access(instruction))
    return false;
  int64_t stride = body_shape(body, accessed_pointer(instruction)).stride;
  return stride > 0 && stride * 8 == bits_of(body, LLVMTypeOf(instruction)) &&
         !is_in_inner_loop(map_get(&body->node_of, LLVMGetInstructionParent(instruction)));
}

static bool calls_mathematics(Value instruction) {
  return LLVMIsACallInst(instruction) && mathematics_is_call(instruction);
}

static bool is_outside_call(Value instruction) {
  Value callee = ir_callee(instruction);
  return LLVMIsACallInst(instruction) && !(callee && LLVMGetIntrinsicID(callee)) &&
         !calls_mathematics(instruction) && !is_fold(instruction);
}

// Roughly, the cycles that one vector spends on `instruction`.
static int cost_of(const Body *body, Value instruction) {
  if (!body_is_varying(body, instruction) || is_hint(instruction) || LLVMIsAPHINode(instruction))
    return 0;
  if (is_outside_call(instruction))
    return 4 * SLOW_COST;
  if (calls_mathematics(instruction))
    return SLOW_COST; // of which other vectors hide the rest
  LLVMOpcode opcode = ir_opcode(instruction);
  bool divides = opcode >= LLVMUDiv && opcode <= LLVMFRem;
  return divides || is_scattered(body, instruction) || ir_is_intrinsic(instruction, "llvm.sqrt")
             ? SLOW_COST
             : 1;
}

static bool needs_a_lane(const Body *body, Value instruction) {
  if (LLVMIsAPHINode(instruction) || is_hint(instruction))
    return false;
  if (LLVMIsATerminatorInst(instruction))
    return LLVMGetNumSuccessors(instruction) > 1 &&
           body_is_uniform(body, LLVMGetCondition(instruction));
  return body_is_uniform(body, instruction) && !llvm_is_speculatable(instruction);
}

bool plan_skips(const Body *body, const Plan *plan, const Node *node) {
  int cost = 0;
  for (int i = node->index; i < node->end; i++)
    if (body->nodes.items[i]->latch)
      return true;
  EACH_BODY_INSTRUCTION (instruction, body, node->index, node->end) {
    if (needs_a_lane(body, instruction) || calls_mathematics(instruction))
      return true;
    bool emulated = is_plain_access(instruction) && !unit_masks(&plan->unit, body, instruction);
    cost += emulated ? SLOW_COST : cost_of(body, instruction);
  }
  return cost >= SKIP_COST;
}

typedef struct Census {
  int cost;
  int data_bits, widest_bits; // the widest of memory and floating point; and of all that varies
  int narrowest_access, stream_bits;
  bool streams, has_loops, stores_bytes, calls;
} Census;

static void count_instruction(const Body *body, Value instruction, Census *census) {
  bool accesses = is_plain_access(instruction);
  Type type = accesses ? accessed_type(instruction) : LLVMTypeOf(instruction);
  int bits = bits_of(body, type);
  census->cost += cost_of(body, instruction);
  census->widest_bits = MAX(census->widest_bits, bits);
  if (accesses || ir_is_floating(type))
    census->data_bits = MAX(census->data_bits, bits);
  census->stores_bytes |= LLVMIsAStoreInst(instruction) && bits == 8;
  census->calls |= is_outside_call(instruction) || calls_mathematics(instruction);
  census->stream_bits += is_stream(body, instruction) ? bits : 0;
  if (accesses) {
    census->narrowest_access = MIN(census->narrowest_access, bits);
    census->streams |= body_shape(body, accessed_pointer(instruction)).stride * 8 == bits;
  }
}

static Census take_census(const Body *body) {
  Census census = {.data_bits = 8, .widest_bits = 8, .narrowest_access = 64};
  EACH_BODY_INSTRUCTION (instruction, body, 0, body->nodes.count)
    if (body_is_varying(body, instruction))
      count_instruction(body, instruction, &census);
  VEC_EACH (node, &body->nodes)
    census.has_loops |= (*node)->latch != NULL;
  return census;
}

static int power_of_two_below(int64_t limit) { return 1 << (63 - __builtin_clzll(MAX(limit, 1))); }

static int registers_for(const Body *body, const Plan *plan, Value value) {
  int bits = body_is_varying(body, value) ? bits_of(body, LLVMTypeOf(value)) : 0;
  return bits > 1 ? howmany(bits * plan->lanes, plan->unit.bits) : 0;
}

static int registers_for_phis(const Body *body, const Plan *plan, const Node *node) {
  int registers = 0;
  EACH_PHI (phi, node->block)
    registers += registers_for(body, plan, phi);
  return registers;
}

// The registers that one vector holds throughout an inner loop: its variables, one for its mask
// or its test and, `with_exits`, what lanes take along. What the loop only reads can be a memory
// operand.
static int loop_pressure(const Body *body, const Plan *plan, const Node *header, bool with_exits) {
  int taken = 0;
  VEC_EACH (follower, &header->followers)
    taken = MAX(taken, registers_for_phis(body, plan, *follower));
  return MAX(1,
             registers_for_phis(body, plan, header) + header->divergent + (with_exits ? taken : 0));
}

// Whether the loop mostly chooses for all lanes together, as the switch of an interpreter does.
static bool dispatches(const Body *body, const Node *header) {
  enum { LEAST_BRANCHES = 4 };
  int count = 0;
  for (int i = header->index; i < header->latch->index; i++)
    count += !body->nodes.items[i]->splits && ir_successor_count(body->nodes.items[i]->block) > 1;
  return count >= LEAST_BRANCHES && busy_cycles(body, header) < 2 * count;
}

// An inner loop is a chain of dependences, which other vectors fill the gaps of. But lanes that
// diverge wait for the slowest of all, and calls lane by lane leave no gaps.
static int parts_wanted(const Body *body, const Plan *plan, const Node *header) {
  double busy = busy_cycles(body, header);
  // For chains through memory, and the loop's own overhead.
  int least = (busy < 2 || dispatches(body, header)) && !header->divergent ? MAX_PARTS : 4;
  EACH_BODY_INSTRUCTION (instruction, body, header->index, header->latch->index + 1) {
    if (is_outside_call(instruction) && body_is_varying(body, instruction) &&
        !ir_call_has_attribute(instruction, "cold"))
      return 1;
    least = is_scattered(body, instruction) ? 1 : least;
  }
  int wanted = MAX(least, 1 + (int)(chain_cycles(body, header) / busy));
  return header->divergent ? MIN(wanted, MAX(4, plan->unit.bits / 8 / plan->lanes)) : wanted;
}

static int parts_held(const Body *body, const Plan *plan, const Node *header, bool with_exits) {
  int spare = chain_cycles(body, header) >= LONG_CHAIN ? plan->unit.registers / 4 : -1;
  return (plan->unit.registers + spare) / loop_pressure(body, plan, header, with_exits);
}

bool plan_branches_on_exit(const Body *body, const Plan *plan, const Node *header) {
  for (int i = header->index; i < header->latch->index; i++)
    if (body->nodes.items[i]->splits || (i > header->index && body->nodes.items[i]->latch))
      return false;
  return header->latch->splits && !plan->is_scalable && chain_cycles(body, header) < LONG_CHAIN &&
         parts_held(body, plan, header, true) < parts_wanted(body, plan, header);
}

// AVX-512 has seven mask registers. Each vector of a divergent loop keeps one for its live lanes,
// and takes another for a choice; in a short chain, spilling those costs more than it hides.
static int parts_with_masks(const Body *body, const Plan *plan, const Node *header) {
  enum { MASK_REGISTERS = 7 };
  if (!plan->unit.is_x86 || plan->unit.masked_bits != 8 || !header->divergent ||
      chain_cycles(body, header) >= LONG_CHAIN)
    return MAX_PARTS;
  EACH_BODY_INSTRUCTION (instruction, body, header->index, header->latch->index + 1)
    if (LLVMIsASelectInst(instruction) && body_is_varying(body, LLVMGetOperand(instruction, 0)))
      return MASK_REGISTERS / 2;
  return MAX_PARTS;
}

static int parts_for_loop(const Body *body, const Plan *plan, const Node *header) {
  bool with_exits = header->divergent && !plan_branches_on_exit(body, plan, header);
  int held = MIN(parts_held(body, plan, header, with_exits), parts_with_masks(body, plan, header));
  return MIN(parts_wanted(body, plan, header), held);
}

static bool has_inner_loops(const Body *body, const Node *header) {
  for (int i = header->index + 1; i <= header->latch->index; i++)
    if (body->nodes.items[i]->latch)
      return true;
  return false;
}

// A processor looks too little ahead to overlap steps that are each one long chain.
static int parts_for_path(const Body *body, Census census) {
  enum { LONG_PATH = 120, MOST = 4 };
  int cycles = path_cycles(body);
  if (cycles < LONG_PATH)
    return 1;
  return MIN(MIN(MOST, 1 + (int)(cycles / path_busy_cycles(body))), MAX_STEP_COST / census.cost);
}

static int choose_parts(const Body *body, const Plan *plan, Census census) {
  // Without inner loops the processor overlaps steps by itself, unless they are tiny or long.
  enum { TINY_COST = 8 };
  int parts = census.has_loops ? MAX_PARTS : census.cost <= TINY_COST ? 4 : 2;
  if (!census.has_loops && census.data_bits == 8 && census.widest_bits > 8)
    parts /= 2; // a vector of widened bytes is two already
  int budget = census.has_loops ? MAX_STEP_COST : MAX_STEP_COST / 3;
  VEC_EACH (node, &body->nodes)
    if ((*node)->latch && !has_inner_loops(body, *node)) {
      parts = MIN(parts, parts_for_loop(body, plan, *node));
      budget = dispatches(body, *node) ? 2 * MAX_STEP_COST : budget;
    }
  parts = MAX(1, MIN(parts, budget / MAX(census.cost, 1)));
  return census.has_loops || census.calls ? parts : MAX(parts, parts_for_path(body, census));
}

int64_t plan_lanes_limit(const Body *body, int64_t most) {
  int64_t bytes = 1;
  VEC_EACH (private, &body->privates)
    bytes += (*private)->bytes;
  int64_t safelen = body_term(body, SAFELEN_ATTRIBUTE);
  return MIN(MIN(most, MAX_PRIVATE_BYTES / bytes), safelen ? safelen : most);
}

int64_t plan_width_limit(const Body *body) { return plan_lanes_limit(body, MAX_WIDTH); }

int64_t plan_most_lanes(const Plan *plan, int parts) {
  return plan->strip ? plan->strip
                     : (int64_t)parts * plan->lanes * (plan->is_scalable ? MAX_VSCALE : 1);
}

int64_t known_trip_count(const Body *body) {
  int64_t lo, hi;
  bool known = ir_constant(LLVMGetOperand(body->index, 0), &lo) &&
               ir_constant(LLVMGetOperand(body->index, 1), &hi);
  return known ? (int64_t)((uint64_t)hi - lo) : INT64_MAX;
}

// Vector units gather more slowly than scalar code loads, and lanes idle in a divergent loop; a
// loop that does little else than gather there is faster as it is.
static bool gathers_dominate(const Body *body, const Plan *plan) {
  enum { GATHER_COST = 3, TRIPS = 8, MAX_WEIGHT = 1 << 20 }; // a lane, in scalar operations
  double scalar = 0, vector = 0;
  bool gathers_while_divergent = false;
  VEC_EACH (node, &body->nodes) {
    double weight = 1, idling = 1;
    for (const Node *above = *node; above; above = above->parent)
      if (above->latch && (*node)->index <= above->latch->index) {
        weight = MIN(weight * TRIPS, MAX_WEIGHT);
        idling = above->divergent ? 1.5 : idling;
      }
    EACH_INSTRUCTION (instruction, (*node)->block) {
      bool gathers = is_scattered(body, instruction);
      int cost = LLVMIsAGetElementPtrInst(instruction) ? 0 : cost_of(body, instruction);
      scalar += weight * (gathers ? 1 : cost);
      vector += weight * idling * (gathers ? GATHER_COST : (double)cost / plan->lanes);
      gathers_while_divergent |= gathers && idling > 1;
    }
    if ((*node)->latch) // scalar code waits too, as for each link of a list
      scalar +=
          weight * (chain_cycles(body, *node) >= GATHER_CHAIN ? chain_cycles(body, *node) : 0);
  }
  return gathers_while_divergent && vector > scalar;
}

int64_t plan_step_limit(const Plan *plan) { return MIN(MAX_FIELDS, MAX(1, plan->lanes / 2)); }

// Whether no vector covers the addresses of an access's lanes.
static bool goes_by_lane(const Body *body, const Plan *plan, Value instruction) {
  if (!is_plain_access(instruction) || map_get(&body->interleaved, accessed_pointer(instruction)))
    return false;
  int64_t bits = 8 * llabs(body_shape(body, accessed_pointer(instruction)).stride);
  return is_scattered(body, instruction) ||
         bits > plan_step_limit(plan) * bits_of(body, accessed_type(instruction));
}

// A simd loop without inner loops must not end up slower than clang's scalar code.
static bool lane_accesses_dominate(const Body *body, const Plan *plan) {
  enum { LOAD_COST = 3, STORE_COST = 6, BRANCH_COST = 4 }; // in scalar operations
  double scalar = 0, vector = 0;
  VEC_EACH (node, &body->nodes) {
    scalar += (*node)->splits ? BRANCH_COST : 0;
    EACH_INSTRUCTION (instruction, (*node)->block) {
      bool by_lane = goes_by_lane(body, plan, instruction);
      int cost = LLVMIsAGetElementPtrInst(instruction) ? 0 : cost_of(body, instruction);
      int lane_cost = LLVMIsALoadInst(instruction) ? LOAD_COST : STORE_COST;
      scalar += by_lane ? 1 : cost;
      vector += by_lane ? lane_cost : (double)cost / plan->lanes;
    }
  }
  return vector > scalar;
}

const char *plan_loop(PassContext *context, const Body *body, Plan *plan) {
  *plan = (Plan){.unit = vector_unit_of(context, body->function)};
  int64_t length = context->machine->figures.vector.length, limit = plan_width_limit(body);
  if (!length)
    length = body_term(body, SIMDLEN_ATTRIBUTE);
  if (length == 1 || !plan->unit.bits)
    return "the machine has no vector unit; choose another with --machine or -march";
  if (limit < 2)
    return "its private arrays are too large to have one for each lane; make them smaller";
  Census census = take_census(body);
  int element_bits = MIN(64, MAX(census.data_bits, census.widest_bits / 2));
  // A masked store of bytes covers 16 of them, so with fewer lanes the next load would wait for it.
  if (plan->unit.masked_bits == 8 && census.stores_bytes && !census.has_loops)
    element_bits = MIN(element_bits, 32);
  plan->lanes = power_of_two_below(MIN(limit, length ? length : plan->unit.bits / element_bits));
  if (context->options->vectorize != VECTORIZE_ON && gathers_dominate(body, plan))
    return "its inner loop mostly gathers, which scalar code does faster; store what adjacent "
           "iterations read side by side, or insist with --vectorize=on";
  if (context->options->vectorize != VECTORIZE_ON && body_is_simd(body) && !length &&
      !census.has_loops && plan->unit.is_x86 && lane_accesses_dominate(body, plan))
    return "it mostly gathers and scatters, which scalar code does faster; store what adjacent "
           "iterations use side by side, or insist with --vectorize=on";
  limit = power_of_two_below(MIN(limit, known_trip_count(body)) / plan->lanes);
  bool is_minor = body_is_minor(body);
  limit = is_minor ? MIN(limit, 1 + census.has_loops) : limit;
  plan->parts = length ? 1 : MIN(limit, choose_parts(body, plan, census));
  bool masks = plan->unit.masked_bits && plan->unit.masked_bits <= census.narrowest_access;
  plan->masked_parts = masks || census.has_loops;
  plan->scalar_limit = !plan->masked_parts ? plan->lanes * plan->parts - 1 : !census.has_loops;
  // A register block reads mostly from buffers, which start where its run does.
  bool is_block = body_is_staged(body) && census.has_loops;
  // With so little work in its inner loop, one vector would mostly wait for itself.
  if (is_block && masks && plan->parts == MAX_PARTS)
    plan->masked_parts = MAX_PARTS / 2;
  plan->aligns = masks && census.streams && !is_block && !is_minor;
  int64_t cache = context->machine->figures.cache.size;
  if (census.stream_bits && !body_is_staged(body))
    plan->far = 1 + (cache ? cache : USUAL_CACHE_BYTES) * 8 / census.stream_bits;
  return NULL;
}
