// Reads the tests of branches and loops as sets of iterations.
#include "passes/nest/reader.h"

enum { MAX_TEST_DEPTH = 8 };

typedef struct Test {
  Reader *r;
  const Loop *user;
  Needs *needs;
  bool is_loops;
} Test;

static isl_set *set_of_test(const Test *t, Value condition, int budget);
static isl_pw_aff *function_of(const Test *t, Value value, bool is_signed, int budget);

// Values of an inner loop that has ended are known only as counts.
static bool is_current(const Test *t, Value value) {
  return reader_has(t->r, value) && loop_encloses(&reader_loop_of(t->r, value)->loop, t->user);
}

static isl_pw_aff *function_of_choice(const Test *t, Value value, bool is_signed, int budget) {
  static const char *const extremes[] = {"llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax"};
  bool is_min = ir_is_intrinsic(value, extremes[2 * is_signed]);
  bool is_select = LLVMIsASelectInst(value);
  if (!is_select && !is_min && !ir_is_intrinsic(value, extremes[2 * is_signed + 1]))
    return NULL;
  isl_pw_aff *left = function_of(t, LLVMGetOperand(value, is_select), is_signed, budget);
  isl_pw_aff *right = function_of(t, LLVMGetOperand(value, is_select + 1), is_signed, budget);
  if (!is_select)
    return is_min ? isl_pw_aff_min(left, right) : isl_pw_aff_max(left, right);
  isl_set *chosen = set_of_test(t, LLVMGetOperand(value, 0), budget);
  return isl_pw_aff_cond(isl_set_indicator_function(chosen), left, right);
}

static isl_pw_aff *function_of(const Test *t, Value value, bool is_signed, int budget) {
  Count count = count_of(t->r, value, t->user);
  if (poly_is_affine(count.poly)) {
    bool is_address = ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
    count = is_address ? count : count_interpreted(t->r, count, LLVMTypeOf(value), is_signed);
    needs_append(t->r, t->needs, &count.needs);
    return isl_pw_aff_from_aff(aff_of_poly(t->r->sets, count.poly, t->user->depth, 0));
  }
  LLVMOpcode opcode = ir_opcode(value);
  if (!budget-- || !is_current(t, value))
    return NULL;
  if (opcode == (is_signed ? LLVMSExt : LLVMZExt))
    return function_of(t, LLVMGetOperand(value, 0), is_signed, budget);
  if ((opcode != LLVMAdd && opcode != LLVMSub) || !is_signed || !LLVMGetNSW(value))
    return function_of_choice(t, value, is_signed, budget);
  isl_pw_aff *left = function_of(t, LLVMGetOperand(value, 0), true, budget);
  isl_pw_aff *right = function_of(t, LLVMGetOperand(value, 1), true, budget);
  return opcode == LLVMAdd ? isl_pw_aff_add(left, right) : isl_pw_aff_sub(left, right);
}

// The difference of two sides that are not affine by themselves, as in `p < (i + 1) * n`.
static isl_pw_aff *gap_of(const Test *t, Value comparison, bool is_signed) {
  Reader *r = t->r;
  Count sides[2];
  for (int i = 0; i < COUNT_OF(sides); i++) {
    Value side = LLVMGetOperand(comparison, i);
    sides[i] = count_of(r, side, t->user);
    if (!ir_is_kind(LLVMTypeOf(side), LLVMPointerTypeKind))
      sides[i] = count_interpreted(r, sides[i], LLVMTypeOf(side), is_signed);
  }
  Poly gap = poly_add(r->arena, sides[0].poly, -1, sides[1].poly);
  if (!poly_is_affine(gap) || poly_is_affine(sides[0].poly))
    return NULL;
  for (int i = 0; i < COUNT_OF(sides); i++)
    needs_append(r, t->needs, &sides[i].needs);
  return isl_pw_aff_from_aff(aff_of_poly(r->sets, gap, t->user->depth, 0));
}

static isl_set *set_of_comparison(const Test *t, Value comparison, int budget) {
  static isl_set *(*const compare[])(isl_pw_aff *, isl_pw_aff *) = {
      isl_pw_aff_gt_set, isl_pw_aff_ge_set, isl_pw_aff_lt_set, isl_pw_aff_le_set};
  LLVMIntPredicate is = LLVMGetICmpPredicate(comparison);
  bool is_signed = is < LLVMIntUGT || is >= LLVMIntSGT;
  Value first = LLVMGetOperand(comparison, 0);
  // `(unsigned)i < n` is a way to test both ends of a range.
  bool tests_range = !t->is_loops && is == LLVMIntULT &&
                     ir_is_kind(LLVMTypeOf(first), LLVMIntegerTypeKind) &&
                     poly_is_affine(count_of(t->r, first, t->user).poly) &&
                     count_of(t->r, first, t->user).is_exact &&
                     count_of(t->r, LLVMGetOperand(comparison, 1), t->user).is_exact;
  isl_pw_aff *left = gap_of(t, comparison, is_signed), *right;
  if (left) {
    right = isl_pw_aff_from_aff(
        aff_of_poly(t->r->sets, poly_of_constant(t->r->arena, 0), t->user->depth, 0));
  } else {
    left = function_of(t, first, is_signed || tests_range, budget);
    right = function_of(t, LLVMGetOperand(comparison, 1), is_signed, budget);
  }
  if (tests_range)
    left = isl_pw_aff_intersect_domain(left, isl_pw_aff_nonneg_set(isl_pw_aff_copy(left)));
  if (is < LLVMIntUGT)
    return is == LLVMIntEQ ? isl_pw_aff_eq_set(left, right) : isl_pw_aff_ne_set(left, right);
  return compare[(is - LLVMIntUGT) % COUNT_OF(compare)](left, right);
}

static isl_set *set_of_test(const Test *t, Value condition, int budget) {
  int64_t truth;
  if (ir_constant(condition, &truth)) {
    isl_set *all = set_of_all(t->r->sets, t->user->depth);
    return truth ? all : isl_set_complement(all);
  }
  if (!budget-- || (reader_has(t->r, condition) && !is_current(t, condition)))
    return NULL;
  LLVMOpcode opcode = ir_opcode(condition);
  if (opcode == LLVMICmp)
    return set_of_comparison(t, condition, budget);
  if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor && opcode != LLVMSelect)
    return NULL;
  isl_set *first = set_of_test(t, LLVMGetOperand(condition, 0), budget);
  isl_set *second = first ? set_of_test(t, LLVMGetOperand(condition, 1), budget) : NULL;
  if (opcode == LLVMOr)
    return isl_set_union(first, second);
  isl_set *both = isl_set_intersect(isl_set_copy(first), isl_set_copy(second));
  if (opcode == LLVMXor)
    return isl_set_subtract(isl_set_union(first, second), both);
  isl_set_free(second);
  isl_set *third = both && opcode == LLVMSelect
                       ? set_of_test(t, LLVMGetOperand(condition, 2), budget)
                       : isl_set_empty(isl_set_get_space(both));
  return isl_set_union(both, isl_set_subtract(third, first));
}

isl_pw_aff *function_of_value(Reader *r, Value value, const Loop *user, Needs *needs) {
  return function_of(&(Test){r, user, .needs = needs}, value, true, MAX_TEST_DEPTH);
}

isl_set *condition_of(Reader *r, Value condition, const Loop *user, Needs *needs) {
  return isl_set_coalesce(set_of_test(&(Test){r, user, .needs = needs}, condition, MAX_TEST_DEPTH));
}

// The points that are `steps` further along the last dimension.
static isl_set *set_advanced(isl_set *set, int steps) {
  int last = set_dimensions(set) - 1;
  if (!set)
    return NULL;
  isl_multi_aff *back = isl_multi_aff_identity_on_domain_space(isl_set_get_space(set));
  isl_aff *counter = isl_aff_add_constant_si(isl_multi_aff_get_at(back, last), -steps);
  return isl_set_preimage_multi_aff(set, isl_multi_aff_set_at(back, last, counter));
}

// All points up to those of `set`, along the last dimension.
static isl_set *set_up_to(isl_set *set) {
  int last = set_dimensions(set) - 1;
  isl_map *below = isl_map_universe(isl_space_map_from_set(isl_set_get_space(set)));
  for (int i = 0; i < last; i++)
    below = isl_map_equate(below, isl_dim_in, i, isl_dim_out, i);
  return isl_set_apply(set, isl_map_order_ge(below, isl_dim_in, last, isl_dim_out, last));
}

static void assume_subset(Reader *r, isl_set *part, isl_set *whole) {
  isl_set *outside = isl_set_params(isl_set_subtract(part, whole));
  r->nest->context = keep_set(
      r->sets, isl_set_coalesce(isl_set_subtract(isl_set_copy(r->nest->context), outside)));
}

static isl_pw_aff *first_counter(const Test *t, const ReadLoop *loop) {
  if (loop->loop.start) {
    needs_append(t->r, t->needs, &loop->needs);
    return isl_pw_aff_from_aff(aff_of_poly(t->r->sets, loop->loop.start, loop->loop.depth, 0));
  }
  Value initial = phi_initial(t->r, loop->loop.user_counter);
  isl_pw_aff *start = function_of(t, initial, true, MAX_TEST_DEPTH);
  return loop->loop.counts_down ? isl_pw_aff_neg(start) : start;
}

static bool ends_on_equality(const ReadLoop *loop) {
  Value test = loop_test(loop);
  bool stays = loop_contains(loop->natural, ir_successor(loop->exiting, 0));
  return LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) == (stays ? LLVMIntNE : LLVMIntEQ);
}

// The counters from `first` on for which the test would let the loop go on. A test for equality
// must be met, and any other must never hold again once it has failed.
static isl_set *passing_counters(const Test *t, const ReadLoop *loop, isl_set *first) {
  isl_set *passes = set_of_test(t, loop_test(loop), MAX_TEST_DEPTH);
  if (!loop_contains(loop->natural, ir_successor(loop->exiting, 0)))
    passes = isl_set_complement(passes);
  if (passes && ends_on_equality(loop)) {
    isl_set *reached = set_up_to(isl_set_complement(passes));
    assume_subset(t->r, isl_set_copy(first), isl_set_copy(reached));
    passes = set_advanced(reached, -1);
  }
  passes = isl_set_coalesce(passes);
  isl_set *before = set_advanced(isl_set_copy(passes), -1);
  bool only_falls = isl_set_is_subset(before, passes) == isl_bool_true;
  isl_set_free(before);
  return only_falls ? passes : isl_set_free(passes);
}

isl_set *iterations_of(Reader *r, ReadLoop *loop, isl_set *entered) {
  Needs needs = {0};
  Test t = {r, &loop->loop, &needs, true};
  int depth = loop->loop.depth;
  loop_count(r, loop);
  isl_pw_aff *start = first_counter(&t, loop);
  if (!start)
    return NULL;
  isl_pw_aff *counter =
      isl_pw_aff_from_aff(aff_of_poly(r->sets, poly_of_counter(r->arena, &loop->loop), depth, 0));
  isl_set *outer = set_resize(isl_set_copy(entered), depth);
  isl_set *first = isl_pw_aff_eq_set(isl_pw_aff_copy(counter), isl_pw_aff_copy(start));
  first = keep_set(r->sets, isl_set_intersect(first, isl_set_copy(outer)));
  isl_set *started = keep_set(r->sets, isl_set_intersect(isl_pw_aff_ge_set(counter, start), outer));
  isl_set *passes = keep_set(r->sets, passing_counters(&t, loop, first));
  if (!passes || isl_set_dim_has_upper_bound(passes, isl_dim_set, depth - 1) != isl_bool_true)
    return NULL;
  isl_set *later = set_advanced(isl_set_copy(passes), 1);
  if (loop->tests_last)
    assume_subset(r, isl_set_copy(first), isl_set_copy(later));
  later = keep_set(r->sets, isl_set_intersect(later, isl_set_copy(started)));
  needs_assume(r, &needs, first);
  needs_assume(r, &needs, later);
  return isl_set_coalesce(
      isl_set_intersect(isl_set_copy(loop->tests_last ? later : passes), isl_set_copy(started)));
}
