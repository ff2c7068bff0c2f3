// How long one iteration of an inner loop waits for the one before, and how long it keeps the
// vector unit busy. Their ratio is the number of vectors that fill the gaps. The cycles are typical
// of recent processors.
#include "passes/vectorize/plan.h"

#include <sys/param.h>

enum { ROUNDS = 4 };

typedef struct Timing {
  int latency;
  double busy;
  bool divides; // the divider works beside the other units
} Timing;

static Timing timing_of(const Body *body, Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  if (!body_is_varying(body, instruction) || LLVMIsAPHINode(instruction) || is_hint(instruction))
    return (Timing){0};
  if (is_plain_access(instruction))
    return body_is_varying(body, accessed_pointer(instruction)) ? (Timing){GATHER_CHAIN, 9, false}
                                                                : (Timing){8, 0.5, false};
  if (opcode == LLVMFDiv || ir_is_intrinsic(instruction, "llvm.sqrt"))
    return (Timing){14, 4, true};
  if (opcode == LLVMMul || opcode == LLVMFMul || LLVMIsACallInst(instruction))
    return (Timing){4, 0.35, false};
  return (Timing){2, 0.25, false};
}

static int ready_at(const Map *ready, Value value) {
  const int *cycle = map_get(ready, value);
  return cycle ? *cycle : 0;
}

// Runs one more iteration on a processor without limits, and gives the cycle in which it ends.
static int run_iteration(const Body *body, int from, int to, Map *ready) {
  int end = 0;
  EACH_BODY_INSTRUCTION (instruction, body, from, to) {
    int *cycle = ARENA_NEW(body->arena, int);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      *cycle = MAX(*cycle, ready_at(ready, LLVMGetOperand(instruction, i)));
    *cycle += timing_of(body, instruction).latency;
    map_put(body->arena, ready, instruction, cycle);
    end = MAX(end, *cycle);
  }
  return end;
}

int chain_cycles(const Body *body, const Node *header) {
  Map ready = {0};
  int ends[ROUNDS];
  for (int round = 0; round < ROUNDS; round++)
    ends[round] = run_iteration(body, header->index, header->latch->index + 1, &ready);
  return (ends[ROUNDS - 1] - ends[ROUNDS - 3]) / 2;
}

static double busy_between(const Body *body, int from, int to) {
  double busy[2] = {0.25, 0};
  EACH_BODY_INSTRUCTION (instruction, body, from, to)
    busy[timing_of(body, instruction).divides] += timing_of(body, instruction).busy;
  return MAX(busy[0], busy[1]);
}

double busy_cycles(const Body *body, const Node *header) {
  return busy_between(body, header->index, header->latch->index + 1);
}

int path_cycles(const Body *body) { return run_iteration(body, 0, body->nodes.count, &(Map){0}); }

double path_busy_cycles(const Body *body) { return busy_between(body, 0, body->nodes.count); }
