// A DO loop's number of trips hides its bounds, such as a `min`, behind a division. This gives it
// the test that C would have, in 64 bits so that a counter may end at the limit of its kind:
//
//   for (wide = first; wide <= last; wide += step) { i = (int)wide; ... }
#include "passes/fortran/loops.h"

#include "passes/fortran/fortran.h"
#include "passes/ir/evolution.h"

enum { MOST_DEPTH = 6, SMALL_BITS = 48 };

typedef struct Addend {
  Value value;
  int sign;
} Addend;

typedef struct Sum {
  Arena *arena;
  VEC(Addend) addends;
  uint64_t constant;
} Sum;

// The edge along which the phi gets the constant `step` added, or -1.
static int stepping_edge(Value phi, int64_t *step) {
  for (int i = 0; LLVMIsAPHINode(phi) && LLVMCountIncoming(phi) == 2 && i < 2; i++) {
    Value next = LLVMGetIncomingValue(phi, i);
    LLVMOpcode opcode = ir_opcode(next);
    if ((opcode == LLVMAdd || opcode == LLVMSub) && LLVMGetOperand(next, 0) == phi &&
        ir_constant(LLVMGetOperand(next, 1), step) && *step != INT64_MIN) {
      *step = opcode == LLVMSub ? -*step : *step;
      return i;
    }
  }
  return -1;
}

static Value trips_in(Block header) {
  Value branch = LLVMGetBasicBlockTerminator(header);
  Value test = ir_opcode(branch) == LLVMBr && LLVMIsConditional(branch)
                   ? LLVMIsAICmpInst(LLVMGetCondition(branch))
                   : NULL;
  Value trips = test ? LLVMGetOperand(test, 0) : NULL;
  int64_t step;
  return test && LLVMGetICmpPredicate(test) == LLVMIntSGT && LLVMIsNull(LLVMGetOperand(test, 1)) &&
                 stepping_edge(trips, &step) >= 0 && step == -1 &&
                 LLVMGetInstructionParent(trips) == header &&
                 LLVMGetIntTypeWidth(LLVMTypeOf(trips)) <= 64
             ? trips
             : NULL;
}

Value do_loop_trips(Value counter) {
  Value trips = LLVMIsAPHINode(counter) ? trips_in(LLVMGetInstructionParent(counter)) : NULL;
  return trips == counter ? NULL : trips;
}

static Value narrowest(Value value) {
  return ir_opcode(value) == LLVMSExt ? LLVMGetOperand(value, 0) : value;
}

// Flang's own additions may wrap, and the user's, which stay whole, may not.
static void sum_add(Sum *sum, Value value, int sign) {
  int64_t constant;
  LLVMOpcode opcode = ir_opcode(value);
  if (ir_constant(value, &constant)) {
    sum->constant += (uint64_t)sign * (uint64_t)constant;
  } else if ((opcode == LLVMAdd || opcode == LLVMSub) && !LLVMGetNSW(value) &&
             sum->addends.count < MOST_DEPTH) {
    sum_add(sum, LLVMGetOperand(value, 0), sign);
    sum_add(sum, LLVMGetOperand(value, 1), opcode == LLVMSub ? -sign : sign);
  } else {
    VEC_EACH (addend, &sum->addends)
      if (addend->sign == -sign && narrowest(addend->value) == narrowest(value)) {
        *addend = VEC_POP(&sum->addends);
        return;
      }
    VEC_PUSH(sum->arena, &sum->addends, ((Addend){value, sign}));
  }
}

static Value build_sum(Builder *b, const Sum *sum) {
  Value total = ir_int(b->i64, (int64_t)sum->constant);
  VEC_EACH (addend, &sum->addends) {
    Value value = LLVMBuildSExtOrBitCast(b->llvm, addend->value, b->i64, "");
    total = addend->sign < 0    ? build_sub(b, total, value)
            : LLVMIsNull(total) ? value
                                : build_add(b, value, total);
  }
  return total;
}

// Far from the limits of 64 bits. A counter that starts so cannot get there in a lifetime.
static bool is_small(Value value, int depth) {
  int64_t constant;
  int edge = stepping_edge(value, &constant);
  LLVMOpcode opcode = ir_opcode(value);
  if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= SMALL_BITS)
    return true;
  if (edge >= 0 || ir_constant(value, &constant))
    return constant > -(1LL << (edge < 0 ? SMALL_BITS : 16)) &&
           constant < 1LL << (edge < 0 ? SMALL_BITS : 16) &&
           (edge < 0 || (depth && is_small(LLVMGetIncomingValue(value, !edge), depth - 1)));
  if (!depth ||
      (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMSExt && opcode != LLVMSelect))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_small(LLVMGetOperand(value, i), depth - 1))
      return false;
  return true;
}

// An extent is `n > 0 ? n : 0`, and a loop needs no such care.
static Value unclamped(Value trips) {
  Value test = LLVMIsASelectInst(trips) ? LLVMIsAICmpInst(LLVMGetOperand(trips, 0)) : NULL;
  return test && LLVMGetICmpPredicate(test) == LLVMIntSGT && LLVMIsNull(LLVMGetOperand(test, 1)) &&
                 LLVMIsNull(LLVMGetOperand(trips, 2)) &&
                 LLVMGetOperand(test, 0) == LLVMGetOperand(trips, 1)
             ? unclamped(LLVMGetOperand(trips, 1))
             : trips;
}

// The counter's steps go up to this value; NULL if that is not simple to say.
static Value build_last(PassContext *context, Value first, Value trips, int64_t step) {
  Sum sum = {context->arena, .constant = -(uint64_t)step};
  int64_t constant;
  trips = unclamped(trips);
  if (ir_opcode(trips) == LLVMSDiv && ir_constant(LLVMGetOperand(trips, 1), &constant) &&
      constant == step)
    sum_add(&sum, LLVMGetOperand(trips, 0), 1);
  else if (step == 1 || step == -1)
    sum_add(&sum, trips, (int)step);
  else if (ir_constant(trips, &constant) && is_small(trips, 0))
    sum.constant += (uint64_t)constant * (uint64_t)step;
  else
    return NULL;
  sum_add(&sum, first, 1);
  return build_sum(context->builder, &sum);
}

// Gives false if `counter` will not do.
static bool test_counter(PassContext *context, Value counter, Value trips) {
  Builder *b = context->builder;
  int64_t step;
  int edge =
      ir_is_kind(LLVMTypeOf(counter), LLVMIntegerTypeKind) ? stepping_edge(counter, &step) : -1;
  if (edge < 0 || !step || step > INT16_MAX || step < INT16_MIN ||
      LLVMGetIntTypeWidth(LLVMTypeOf(counter)) > 64)
    return false;
  Block entry = LLVMGetIncomingBlock(counter, !edge), latch = LLVMGetIncomingBlock(counter, edge);
  build_before(b, LLVMGetBasicBlockTerminator(entry));
  Value first = LLVMBuildSExtOrBitCast(b->llvm, ir_incoming(counter, entry), b->i64, "");
  Value last = build_last(context, first, ir_incoming(trips, entry), step);
  if (!last || !(is_small(first, MOST_DEPTH) || is_small(last, MOST_DEPTH)))
    return false;
  Value wide = counter, branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(counter));
  if (LLVMTypeOf(counter) != b->i64) {
    bool may_wrap = !LLVMGetNSW(ir_incoming(counter, latch));
    build_before(b, counter);
    wide = LLVMBuildPhi(b->llvm, b->i64, ir_name(counter));
    build_before(b, LLVMGetBasicBlockTerminator(latch));
    ir_add_incoming(wide, first, entry);
    ir_add_incoming(wide, LLVMBuildNSWAdd(b->llvm, wide, ir_int(b->i64, step), ""), latch);
    build_before(b, ir_first_non_phi(LLVMGetInstructionParent(counter)));
    Value narrow = LLVMBuildTrunc(b->llvm, wide, LLVMTypeOf(counter), "");
    LLVMSetNSW(narrow, !may_wrap);
    ir_replace(counter, narrow);
  }
  build_before(b, branch);
  LLVMSetCondition(branch, build_compare(b, wide, step > 0 ? LLVMIntSLE : LLVMIntSGE, last));
  return true;
}

// Any induction would do, and the user's own variable usually stands just before the trips.
static void test_a_counter(PassContext *context, Value trips) {
  Value usual = LLVMGetPreviousInstruction(trips);
  if (usual && test_counter(context, usual, trips))
    return;
  EACH_PHI (phi, LLVMGetInstructionParent(trips))
    if (phi != trips && test_counter(context, phi, trips))
      return;
}

void fortran_widen_counters(PassContext *context, Value function) {
  if (!ir_is_fortran(context->module))
    return;
  EACH_FUNCTION_INSTRUCTION (wide, function) {
    Value narrow = ir_opcode(wide) == LLVMSExt ? LLVMGetOperand(wide, 0) : NULL;
    if (narrow && ir_opcode(narrow) == LLVMTrunc && LLVMGetNSW(narrow) &&
        LLVMTypeOf(LLVMGetOperand(narrow, 0)) == LLVMTypeOf(wide))
      ir_replace(wide, LLVMGetOperand(narrow, 0));
  }
}

void fortran_test_counters(PassContext *context, Value function) {
  if (!ir_is_fortran(context->module))
    return;
  Flow *flow = flow_create(function);
  EACH_BLOCK (block, function) {
    FlowLoop *loop = flow_loop_of(flow, block);
    // One that can end early may rely on how its trips wrap around.
    if (loop && loop_header(loop) == block && loop_exiting_block(loop) == block && trips_in(block))
      test_a_counter(context, trips_in(block));
  }
  flow_dispose(flow);
  fortran_widen_counters(context, function);
  llvm_run_passes(context->host, function, "adce");
}
