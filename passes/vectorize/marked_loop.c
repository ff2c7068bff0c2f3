// Recognizes the loop around a marker: its blocks, and how it counts.
#include "passes/ir/flow.h"
#include "passes/ir/utilities.h"
#include "passes/vectorize/outline.h"

static const char not_counted[] =
    "it does not count up by one to a fixed bound; write it as `for (i = lo; i < hi; i++)`";
static const char leaves_early[] = "its body leaves the loop; test a flag in the body instead";

bool marked_loop_body_has(const MarkedLoop *loop, Value value) {
  return LLVMIsAInstruction(value) && map_get(&loop->in_body, LLVMGetInstructionParent(value));
}

static Block exit_from(FlowLoop *loop, Block block) {
  if (!block || ir_opcode(LLVMGetBasicBlockTerminator(block)) != LLVMBr)
    return NULL;
  for (int i = 0; i < ir_successor_count(block); i++)
    if (!loop_contains(loop, ir_successor(block, i)))
      return ir_successor(block, i);
  return NULL;
}

static void add_to_body(Arena *arena, MarkedLoop *loop, Block block) {
  if (map_get(&loop->in_body, block))
    return;
  map_put(arena, &loop->in_body, block, block);
  VEC_PUSH(arena, &loop->body, block);
}

// Clang shares one unreachable block among all of a function's switches.
static Block unshared_successor(Block block, int index) {
  Block successor = ir_successor(block, index);
  Value first = LLVMGetFirstInstruction(successor);
  if (ir_opcode(first) != LLVMUnreachable)
    return successor;
  Builder b = builder_create(LLVMGetGlobalParent(ir_function_of(first)));
  build_at_end(&b, successor);
  Block own = build_block(&b, "");
  build_at_end(&b, own);
  LLVMBuildUnreachable(b.llvm);
  builder_dispose(&b);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(block), index, own);
  return own;
}

// The body includes dead ends, such as a failed assertion, which a natural loop does not.
static const char *collect_body(Arena *arena, MarkedLoop *loop, Block start) {
  add_to_body(arena, loop, start);
  for (int next = 0; next < loop->body.count; next++) {
    Block block = loop->body.items[next];
    if (block == loop->exit || ir_opcode(LLVMGetBasicBlockTerminator(block)) == LLVMRet)
      return leaves_early;
    for (int i = 0; block != loop->latch && i < ir_successor_count(block); i++)
      add_to_body(arena, loop, unshared_successor(block, i));
  }
  return NULL;
}

const char *marked_loop_find(Arena *arena, Flow *flow, Value marker, MarkedLoop *loop) {
  Block start = LLVMGetInstructionParent(marker);
  FlowLoop *natural = flow_loop_of(flow, start);
  *loop = (MarkedLoop){0};
  if (natural) {
    loop->preheader = loop_preheader(natural);
    loop->header = loop_header(natural);
    loop->latch = loop_latch(natural);
    loop->tests_first = start != loop->header;
    loop->test = loop->tests_first ? flow_immediate_dominator(flow, start) : loop->latch;
    loop->exit = exit_from(natural, loop->test);
  }
  if (!natural)
    return "it never repeats";
  if (!loop->preheader || !loop->latch || !loop->exit)
    return not_counted;
  if (loop->tests_first && ir_successor_count(loop->latch) != 1)
    return leaves_early;
  return collect_body(arena, loop, start);
}

static bool is_increment(Value next, Value counter) {
  int64_t step;
  for (int side = 0; ir_opcode(next) == LLVMAdd && side < 2; side++)
    if (LLVMGetOperand(next, side) == counter)
      return ir_constant(LLVMGetOperand(next, !side), &step) && step == 1;
  return false;
}

// The predicate under which the loop goes on, with the counter on the left; 0 if it is not a bound.
static LLVMIntPredicate upper_bound_predicate(LLVMIntPredicate written, bool swapped,
                                              bool negated) {
  static const LLVMIntPredicate forms[][4] = {
      // plain, swapped, negated, both
      {LLVMIntSLT, LLVMIntSGT, LLVMIntSGE, LLVMIntSLE},
      {LLVMIntSLE, LLVMIntSGE, LLVMIntSGT, LLVMIntSLT},
      {LLVMIntULT, LLVMIntUGT, LLVMIntUGE, LLVMIntULE},
      {LLVMIntULE, LLVMIntUGE, LLVMIntUGT, LLVMIntULT},
      {LLVMIntNE, LLVMIntNE, LLVMIntEQ, LLVMIntEQ},
  };
  for (int i = 0; i < COUNT_OF(forms); i++)
    if (forms[i][swapped + 2 * negated] == written)
      return forms[i][0];
  return 0;
}

static bool match_test(const MarkedLoop *loop, Value next, Counting *counting) {
  Value test = LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->test));
  for (int side = 0; LLVMIsAICmpInst(test) && side < 2; side++) {
    Value tested = LLVMGetOperand(test, side);
    if (tested != counting->counter && (tested != next || loop->tests_first))
      continue;
    counting->tested_ahead = tested == next;
    counting->bound = LLVMGetOperand(test, !side);
    counting->predicate = upper_bound_predicate(LLVMGetICmpPredicate(test), side,
                                                ir_successor(loop->test, 0) == loop->exit);
    return counting->predicate && !marked_loop_body_has(loop, counting->bound);
  }
  return false;
}

// Whether the header only computes the bound and tests it, so that once is enough.
static bool header_is_plain(const MarkedLoop *loop, Value counter) {
  Value test = LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->test));
  EACH_USE (use, counter)
    if (LLVMGetUser(use) != test && !marked_loop_body_has(loop, LLVMGetUser(use)))
      return false;
  EACH_INSTRUCTION (instruction, loop->header)
    if (llvm_has_side_effects(instruction))
      return false;
  return loop->test == loop->header;
}

static bool has_result(const MarkedLoop *loop) {
  VEC_EACH (block, &loop->body)
    EACH_INSTRUCTION (instruction, *block)
      EACH_USE (use, instruction) {
        Value user = LLVMGetUser(use);
        if (!marked_loop_body_has(loop, user) && LLVMGetInstructionParent(user) != loop->header)
          return true;
      }
  return false;
}

const char *marked_loop_counting(const MarkedLoop *loop, Counting *counting) {
  Value counter = LLVMIsAPHINode(LLVMGetFirstInstruction(loop->header));
  if (!counter)
    return not_counted;
  if (ir_next_phi(counter) || has_result(loop))
    return "a variable carries a value out of an iteration; declare it in the body, or store it "
           "in an array";
  counting->counter = counter;
  Value next = ir_incoming(counter, loop->latch);
  bool counted = is_increment(next, counter) && LLVMGetIntTypeWidth(LLVMTypeOf(counter)) <= 64 &&
                 match_test(loop, next, counting) &&
                 (!loop->tests_first || header_is_plain(loop, counter));
  return counted ? NULL : not_counted;
}
