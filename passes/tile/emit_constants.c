// LLVM rounds some operations differently once their operands turn out to be constants, as after
// inlining: it fuses 1 - 6 * r, does not fuse x + g * dt, and squares for pow(x, p). Kernels never
// learn of such constants, so these operations are settled in the user's function, which does.
#include "passes/ir/utilities.h"
#include "passes/tile/emit.h"

typedef struct Settler {
  Coder *c;
  Map seen, values; // by term
  Value is_alike;
} Settler;

static bool is_steady(const Term *term, int budget) {
  if (term->kind != TERM_OPERATION)
    return term->kind == TERM_INVARIANT;
  bool steady = budget && llvm_is_speculatable(term->value);
  VEC_EACH (operand, &term->operands)
    steady = steady && is_steady(*operand, budget - 1);
  return steady;
}

static Value compute(Settler *s, const Term *term) {
  if (term->kind == TERM_INVARIANT)
    return emit_invariant(s->c, term->value);
  Value copy = map_get(&s->values, term);
  if (copy)
    return copy;
  copy = LLVMInstructionClone(term->value);
  for (int i = 0; i < term->operands.count; i++)
    LLVMSetOperand(copy, i, compute(s, term->operands.items[i]));
  LLVMInsertIntoBuilder(s->c->b->llvm, copy);
  llvm_drop_assumptions(copy);
  map_put(s->c->arena, &s->values, term, copy);
  return copy;
}

static const Term *invariant_like(Settler *s, const Term *term, Value value) {
  Term *invariant = ARENA_NEW(s->c->arena, Term);
  *invariant = (Term){TERM_INVARIANT, term->type, .value = value, .position = term->position};
  return invariant;
}

static Value build_is_constant(Builder *b, Value value) {
  return build_intrinsic(b, "llvm.is.constant", TYPES(LLVMTypeOf(value)), VALUES(value));
}

// A product of constants is rounded by itself, and multiplying it by 1 leaves it so.
static void settle_product(Settler *s, const Term **factors) {
  Builder *b = s->c->b;
  Value left = compute(s, factors[0]), right = compute(s, factors[1]);
  Value folds = build_and(b, build_is_constant(b, left), build_is_constant(b, right));
  left = build_select(b, folds, LLVMBuildFMul(b->llvm, left, right, ""), left);
  right = build_select(b, folds, LLVMConstReal(LLVMTypeOf(right), 1), right);
  factors[0] = invariant_like(s, factors[0], left);
  factors[1] = invariant_like(s, factors[1], right);
}

static void settle_power(Settler *s, const Term *operand) {
  Builder *b = s->c->b;
  Value value = compute(s, operand);
  if (!LLVMIsConstant(value))
    s->is_alike = build_and(b, s->is_alike, build_not(b, build_is_constant(b, value)));
}

static bool is_power(Value call) {
  return ir_is_intrinsic(call, "llvm.pow") || (calls_libm(call) && ir_calls_prefix(call, "pow"));
}

static void settle(Settler *s, const Term *given) {
  enum { MAX_DEPTH = 6 };
  Term *term = (Term *)given;
  if (!term || map_get(&s->seen, term))
    return;
  map_put(s->c->arena, &s->seen, term, term);
  const Term **operands = term->operands.items;
  bool is_real = term->kind == TERM_OPERATION && ir_is_floating(term->type);
  if (is_real && ir_is_intrinsic(term->value, "llvm.fmuladd")) {
    if (is_steady(term, MAX_DEPTH))
      *term = *invariant_like(s, term, compute(s, term));
    else if (is_steady(operands[0], MAX_DEPTH) && is_steady(operands[1], MAX_DEPTH))
      settle_product(s, operands);
  } else if (is_real && is_power(term->value)) {
    for (int i = 0; i < 2; i++)
      if (is_steady(operands[i], MAX_DEPTH))
        settle_power(s, operands[i]);
  }
  VEC_EACH (operand, &term->operands)
    settle(s, *operand);
}

Value emit_settled_constants(Coder *c) {
  Settler s = {c, .is_alike = ir_int(c->b->i1, -1)};
  VEC_EACH (statement, &c->plan->nest->statements) {
    settle(&s, (*statement)->guard);
    settle(&s, (*statement)->value);
  }
  return LLVMIsConstant(s.is_alike) ? NULL : s.is_alike;
}
