// Finds the variables that change by a fixed step in each iteration, and each loop's counter.
#include "passes/nest/reader.h"

enum { MAX_CHAIN = 12, MAX_TEST_DEPTH = 4 };

static Count step_of(Reader *r, Value phi);

Value loop_test(const ReadLoop *loop) {
  return LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->exiting));
}

static Count count_plus(Reader *r, Count sum, Poly poly, const Count *source) {
  sum.poly = poly_add(r->arena, sum.poly, 1, poly);
  sum.is_exact &= source->is_exact;
  needs_append(r, &sum.needs, &source->needs);
  return sum;
}

// What an inner loop adds to its variable `phi` in all its iterations.
static Count gain_in_loop(Reader *r, Value phi) {
  ReadLoop *loop = reader_loop_of(r, phi);
  loop_count(r, loop);
  Count gain = step_of(r, phi);
  Poly trips = poly_add(r->arena, poly_shift(r->arena, loop->loop.end, -loop->tests_last), -1,
                        loop->loop.start);
  gain.poly = poly_multiply(r->arena, gain.poly, trips);
  needs_append(r, &gain.needs, &loop->needs);
  needs_append(r, &gain.needs, &(Needs){&(Need){trips, 0, INT64_MAX}, .count = gain.poly != NULL});
  return gain;
}

// What the instruction `value` adds to its operand `kept`.
static Count gain_in_instruction(Reader *r, Value value, int kept, const Loop *user) {
  LLVMOpcode opcode = ir_opcode(value);
  bool is_element = opcode == LLVMGetElementPtr && LLVMGetNumOperands(value) == 2;
  if (opcode != LLVMAdd && (kept || (opcode != LLVMSub && !is_element)))
    return (Count){0};
  Value other = LLVMGetOperand(value, !kept);
  Count gain = count_of(r, other, user);
  if (is_element) {
    gain = count_interpreted(r, gain, LLVMTypeOf(other), true);
    int64_t bytes = (int64_t)LLVMABISizeOfType(r->b->layout, LLVMGetGEPSourceElementType(value));
    gain.poly = poly_scale(r->arena, gain.poly, bytes);
    return gain;
  }
  gain.poly = poly_scale(r->arena, gain.poly, opcode == LLVMSub ? -1 : 1);
  gain.is_exact &= LLVMGetNSW(value);
  return gain;
}

// The operand of `value` that a chain of additions leads through to `phi`, or -1.
static int link_towards(Reader *r, Value value, Value phi, int budget) {
  if (!budget || !reader_has(r, value))
    return -1;
  LLVMOpcode opcode = ir_opcode(value);
  bool is_inner_phi = is_header_phi(r, value) &&
                      reader_loop_of(r, value)->loop.depth > reader_loop_of(r, phi)->loop.depth;
  if (!is_inner_phi && opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr)
    return -1;
  for (int i = 0; i < (opcode == LLVMAdd ? 2 : 1); i++) {
    Value operand = is_inner_phi ? phi_initial(r, value) : LLVMGetOperand(value, i);
    if (operand == phi || link_towards(r, operand, phi, budget - 1) >= 0)
      return i;
  }
  return -1;
}

static Count step_of(Reader *r, Value phi) {
  const Loop *loop = &reader_loop_of(r, phi)->loop;
  Count step = {poly_of_constant(r->arena, 0), .is_exact = true};
  for (Value value = phi_repeated(r, phi); value != phi && step.poly;) {
    int link = link_towards(r, value, phi, MAX_CHAIN);
    if (link < 0)
      return (Count){0};
    bool is_phi = LLVMIsAPHINode(value);
    Count gain = is_phi ? gain_in_loop(r, value) : gain_in_instruction(r, value, link, loop);
    step = count_plus(r, step, gain.poly, &gain);
    value = is_phi ? phi_initial(r, value) : LLVMGetOperand(value, link);
  }
  bool is_fixed = step.poly && !poly_has_counters(step.poly);
  VEC_EACH (need, &step.needs)
    is_fixed &= !poly_has_counters(need->poly);
  return is_fixed ? step : (Count){0};
}

static Value unit_counter_in(Reader *r, const ReadLoop *loop, Value value, int budget) {
  int64_t step;
  if (!budget || !reader_has(r, value) || reader_loop_of(r, value) != loop ||
      LLVMIsALoadInst(value))
    return NULL;
  if (LLVMIsAPHINode(value))
    return is_header_phi(r, value) && ir_is_kind(LLVMTypeOf(value), LLVMIntegerTypeKind) &&
                   poly_is_constant(step_of(r, value).poly, &step) && (step == 1 || step == -1)
               ? value
               : NULL;
  Value counter = NULL;
  for (int i = 0; !counter && i < LLVMGetNumOperands(value); i++)
    counter = unit_counter_in(r, loop, LLVMGetOperand(value, i), budget - 1);
  return counter;
}

// What is at least 0 while the loop goes on, if one comparison decides that.
static Poly slack_of(Reader *r, ReadLoop *loop, Value test) {
  static const struct {
    LLVMIntPredicate holds, fails;
    int sign, strictness;
  } forms[] = {{LLVMIntSLT, LLVMIntSGE, 1, 1},  {LLVMIntULT, LLVMIntUGE, 1, 1},
               {LLVMIntSLE, LLVMIntSGT, 1, 0},  {LLVMIntULE, LLVMIntUGT, 1, 0},
               {LLVMIntSGT, LLVMIntSLE, -1, 1}, {LLVMIntUGT, LLVMIntULE, -1, 1},
               {LLVMIntSGE, LLVMIntSLT, -1, 0}, {LLVMIntUGE, LLVMIntULT, -1, 0},
               {LLVMIntNE, LLVMIntEQ, 0, 1}};
  if (!LLVMIsAICmpInst(test))
    return NULL;
  Count left = count_of(r, LLVMGetOperand(test, 0), &loop->loop);
  Count right = count_of(r, LLVMGetOperand(test, 1), &loop->loop);
  Poly gap = poly_add(r->arena, right.poly, -1, left.poly);
  bool stays_if_true = loop_contains(loop->natural, ir_successor(loop->exiting, 0));
  for (int i = 0; poly_is_affine(gap) && i < COUNT_OF(forms); i++)
    if ((stays_if_true ? forms[i].holds : forms[i].fails) == LLVMGetICmpPredicate(test)) {
      int sign = forms[i].sign ? forms[i].sign : poly_factor(gap, &loop->loop) < 0 ? 1 : -1;
      return poly_shift(r->arena, poly_scale(r->arena, gap, sign), -forms[i].strictness);
    }
  return NULL;
}

// The loop's domain makes sure that its test does not wrap, so `end` needs nothing more.
static void find_end(Reader *r, ReadLoop *loop, Value test) {
  Poly slack = slack_of(r, loop, test);
  int64_t step = slack ? -poly_factor(slack, &loop->loop) : 0;
  if (step <= 0)
    return;
  slack =
      poly_shift(r->arena, poly_add(r->arena, slack, step, poly_of_counter(r->arena, &loop->loop)),
                 step * (1 + loop->tests_last));
  Poly end = poly_of_constant(r->arena, 0);
  VEC_EACH (addend, &slack->addends) {
    bool is_constant = !addend->counter && !addend->monomial.degree;
    int64_t excess = (addend->factor % step + step) % step;
    if (excess && !is_constant)
      return;
    Addend share = {(addend->factor - excess) / step, addend->counter, addend->monomial};
    end = poly_add(r->arena, end, 1, poly_of_addend(r->arena, share));
  }
  loop->loop.end = end;
}

// As at i * n, and not as in a block of a loop. Such a loop is better counted from 0.
static bool starts_at_row(Poly start) {
  enum { LEAST_ROW = 8, LARGEST_BLOCK = 256 };
  for (int i = 0; poly_is_affine(start) && i < start->addends.count; i++) {
    const Addend *addend = &start->addends.items[i];
    if (addend->counter && addend->factor >= (poly_degree(start) ? LEAST_ROW : LARGEST_BLOCK + 1))
      return true;
  }
  return start && !poly_is_affine(start);
}

static void find_start(Reader *r, ReadLoop *loop) {
  if (loop->has_start)
    return;
  loop->has_start = true;
  Value counter = unit_counter_in(r, loop, loop_test(loop), MAX_TEST_DEPTH);
  Count start = counter ? count_of(r, phi_initial(r, counter), loop->loop.parent) : (Count){0};
  loop->loop.start = poly_of_constant(r->arena, 0);
  if (counter && !starts_at_row(start.poly)) {
    loop->loop.user_counter = counter;
    loop->loop.counts_down = poly_factor(step_of(r, counter).poly, NULL) < 0;
    loop->needs = start.needs;
    loop->loop.start = poly_is_affine(start.poly)
                           ? poly_scale(r->arena, start.poly, loop->loop.counts_down ? -1 : 1)
                           : NULL;
  }
}

void loop_count(Reader *r, ReadLoop *loop) {
  find_start(r, loop);
  if (!loop->has_end) {
    loop->has_end = true;
    find_end(r, loop, loop_test(loop));
  }
}

Count count_of_induction(Reader *r, Value phi) {
  ReadLoop *loop = reader_loop_of(r, phi);
  find_start(r, loop);
  Count step = step_of(r, phi), count = count_of(r, phi_initial(r, phi), loop->loop.parent);
  Poly counter = poly_of_counter(r->arena, &loop->loop);
  if (phi == loop->loop.user_counter)
    return (Count){poly_multiply(r->arena, counter, step.poly),
                   .is_exact = step.is_exact && (count.is_exact || !loop->loop.start)};
  Poly done = poly_add(r->arena, counter, -1, loop->loop.start);
  return count_plus(r, count, poly_multiply(r->arena, done, step.poly), &step);
}
