// Finds the loop whose lanes can be refilled, what an iteration takes into it and out of it, and
// what moving that costs.
#include "passes/ir/utilities.h"
#include "passes/vectorize/refill.h"
#include "passes/vectorize/vectorize.h"

#include <sys/param.h>

enum {
  MAX_STEPS = 64,
  MAX_QUEUE_BYTES = 64 << 10, // of stack
  MAX_INSTRUCTIONS = 600,     // since the body is emitted twice more
};

static const Node *first_loop(const Body *body) {
  VEC_EACH (node, &body->nodes)
    if ((*node)->latch)
      return *node;
  return NULL;
}

static bool is_in_loop(const Node *header, const Node *node) {
  return node->index >= header->index && node->index <= header->latch->index;
}

static bool is_linear(const Body *body, Value value) {
  return !body_is_uniform(body, value) && !body_is_varying(body, value);
}

static bool fits_word(const Body *body, Value value) {
  Type type = LLVMTypeOf(value);
  return !ir_is_kind(type, LLVMStructTypeKind) && LLVMSizeOfTypeInBits(body->layout, type) <= 64;
}

// A whole chunk runs up to the loop's end before any of it goes on, as if it were one wide step.
static bool may_run_ahead(const Body *body, const Node *header) {
  EACH_BODY_INSTRUCTION (instruction, body, 0, body->nodes.count) {
    if (instruction == body->index || is_hint(instruction))
      continue;
    bool is_early = instruction_node <= header->latch->index;
    if (is_early ? llvm_has_side_effects(instruction) : is_ordered(instruction))
      return false;
  }
  return !body->privates.count && !body_term(body, SAFELEN_ATTRIBUTE);
}

// Such loads would become gathers.
static bool reads_adjacent(const Body *body, const Node *header) {
  EACH_BODY_INSTRUCTION (load, body, header->index, header->latch->index + 1)
    if (is_plain_access(load) && is_linear(body, accessed_pointer(load)))
      return true;
  return false;
}

static void take_along(const Body *body, Refill *refill, Map *seen, Value value) {
  if (map_get(seen, value))
    return;
  map_put(body->arena, seen, value, value);
  Values *values = body_is_uniform(body, value) ? &refill->uniforms : &refill->carried;
  VEC_PUSH(body->arena, values, value);
}

static void take_if_older(const Body *body, Refill *refill, Map *seen, Value value) {
  if (LLVMIsAInstruction(value) &&
      !is_in_loop(refill->header, map_get(&body->node_of, LLVMGetInstructionParent(value))))
    take_along(body, refill, seen, value);
}

static void find_exits(const Body *body, Refill *refill) {
  VEC_EACH (follower, &refill->header->followers) {
    Block from = ir_predecessors(body->arena, (*follower)->block).items[0];
    if (!is_in_loop(refill->header, map_get(&body->node_of, from)))
      continue;
    VEC_PUSH(body->arena, &refill->exits, *follower);
    EACH_PHI (phi, (*follower)->block)
      VEC_PUSH(body->arena, &refill->results, phi);
  }
}

static void find_inputs(const Body *body, Refill *refill) {
  const Node *header = refill->header;
  Map seen = {0};
  EACH_BODY_INSTRUCTION (user, body, header->index, header->latch->index + 1) {
    if (LLVMIsAPHINode(user) && user_node == header->index) {
      take_along(body, refill, &seen, user);
      take_if_older(body, refill, &seen, ir_incoming(user, header->latch->block));
      continue;
    }
    for (int i = 0; !is_hint(user) && i < LLVMGetNumOperands(user); i++)
      take_if_older(body, refill, &seen, LLVMGetOperand(user, i));
  }
  VEC_EACH (phi, &refill->results)
    for (unsigned i = 0; i < LLVMCountIncoming(*phi); i++)
      take_if_older(body, refill, &seen, LLVMGetIncomingValue(*phi, i));
}

// The bytes of a row with a place and `values`; more than queues hold if one has no column.
static int row_bytes(const Body *body, const Values *values) {
  int bytes = sizeof(int32_t);
  VEC_EACH (value, values)
    bytes += fits_word(body, *value) ? column_bytes(body, LLVMTypeOf(*value)) : MAX_QUEUE_BYTES;
  return bytes;
}

// The last stage computes again whatever it needs of this.
static double cycles_before(const Body *body, const Node *header) {
  enum { CALL_CYCLES = 20 };
  double cycles = 0;
  EACH_BODY_INSTRUCTION (instruction, body, 0, header->index) {
    Value callee = ir_callee(instruction);
    if (body_is_varying(body, instruction))
      cycles += callee && !LLVMGetIntrinsicID(callee) ? CALL_CYCLES : 0.5;
  }
  return cycles;
}

static void weigh(const Body *body, const Plan *plan, Refill *refill) {
  const Node *header = refill->header;
  int waiting = row_bytes(body, &refill->carried), width = plan->lanes * plan->parts;
  int finished = row_bytes(body, &refill->results) + (refill->exits.count > 1 ? 4 : 0);
  refill->chunk = width * MIN(MAX_STEPS, MAX_QUEUE_BYTES / (waiting + 2 * finished) / width);
  double trip = MAX(busy_cycles(body, header), (double)chain_cycles(body, header) / plan->parts);
  double registers = MAX(1, 8.0 * (waiting + finished) * plan->lanes / plan->unit.bits);
  double sorting = plan->lanes * (1.0 + (double)refill->results.count) / 2;
  refill->round_cost = (1 + registers / 2) / trip;
  refill->fixed_cost = (registers + sorting + cycles_before(body, header)) / trip;
}

static Body shuffle(const Body *body) {
  static Shape varying = {.kind = SHAPE_VARYING};
  Body shuffled = *body;
  shuffled.shapes = (Map){0};
  EACH_BODY_INSTRUCTION (value, body, 0, body->nodes.count)
    map_put(body->arena, &shuffled.shapes, value,
            is_linear(body, value) ? &varying : map_get(&body->shapes, value));
  return shuffled;
}

// Other units have no quick way to close the gaps in a vector.
static bool can_pack(const Plan *plan) {
  return plan->unit.is_x86 && plan->unit.fuses && plan->unit.bits >= 256;
}

// MemorySanitizer would object to the rows of a queue that no iteration has filled.
static bool is_wanted(const Body *body, const Plan *plan) {
  return known_trip_count(body) / plan->lanes / plan->parts >=
             REFILL_PROBE_STEPS + REFILL_MIN_STEPS &&
         ir_instruction_count(body->function) <= MAX_INSTRUCTIONS &&
         !ir_has_attribute(body->function, "optsize") &&
         !ir_has_attribute(body->function, "sanitize_memory");
}

const Refill *refill_plan(const Body *body, const Plan *plan) {
  const Node *header = first_loop(body);
  if (!header || !header->divergent || !can_pack(plan) || !may_run_ahead(body, header) ||
      reads_adjacent(body, header) || !is_wanted(body, plan))
    return NULL;
  Refill *refill = ARENA_NEW(body->arena, Refill);
  *refill = (Refill){.header = header, .shuffled = shuffle(body)};
  find_exits(body, refill);
  find_inputs(body, refill);
  weigh(body, plan, refill);
  bool is_long = refill->chunk >= REFILL_MIN_STEPS * plan->lanes * plan->parts;
  return is_long && refill->exits.count ? refill : NULL;
}
