// LLVM rounds some operations differently once their operands turn out to be constants, as after
// inlining: it fuses 1 - 6 * r, does not fuse x + g * dt, and squares for pow(x, p). Kernels never
// learn of such constants, so these operations are settled in the user's function, which does.
#include "passes/ir/utilities.h"
#include "passes/tile/emit.h"
#include "passes/tile/tile.h"

enum { MAX_DEPTH = 6 }; // of operations on invariants

typedef struct Settler {
  Coder *c;
  Map seen, values, foldings; // by term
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

Value build_is_constant(Builder *b, Value value) {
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

// NULL if there is no such bound.
static Value most_trips(Settler *s, const Loop *loop) {
  Poly span = poly_bound(s->c->arena, poly_add(s->c->arena, loop->end, -1, loop->start), 0, true);
  return span ? emit_poly(s->c, span, NULL) : NULL;
}

static Value is_few(Builder *b, Value trips) {
  enum { MAX_UNROLLED_TRIPS = 256 };
  return build_and(b, build_is_constant(b, trips),
                   build_compare(b, trips, LLVMIntSLE, ir_int(b->i64, MAX_UNROLLED_TRIPS)));
}

// Unrolling may make a constant of its counter.
static Value is_short(Settler *s, const Loop *loop) {
  Value trips = most_trips(s, loop);
  return trips ? is_few(s->c->b, trips) : ir_int(s->c->b->i1, -1);
}

static Value with_short_loops(Settler *s, Value folds, Poly poly) {
  VEC_EACH (addend, &poly->addends)
    if (addend->counter)
      folds = build_and(s->c->b, folds, is_short(s, addend->counter));
  return folds;
}

static Value may_fold(Settler *s, const Term *term);

static Value variable_may_fold(Settler *s, const Array *variable) {
  Value folds = ir_int(s->c->b->i1, -1);
  VEC_EACH (entry, &s->c->plan->nest->statements) {
    const Statement *statement = *entry;
    if (statement->write->array != variable)
      continue;
    folds = build_and(s->c->b, folds, may_fold(s, statement->value));
    if (statement->loop != variable->home)
      folds = build_and(s->c->b, folds, is_short(s, statement->loop));
  }
  return folds;
}

// Unrolling may make constants of its subscripts.
static Value has_few_elements(Settler *s, const Access *access) {
  enum { MAX_UNROLLED_COPIES = 1024 };
  Builder *b = s->c->b;
  Value are_short = ir_int(b->i1, -1), copies = ir_int(b->i64, 1);
  for (const Loop *loop = access->statement->loop; loop->depth; loop = loop->parent) {
    bool moves = false;
    for (int i = 0; i < access->array->rank; i++)
      moves |= poly_has_counter(access->subscripts[i], loop);
    Value trips = moves ? most_trips(s, loop) : NULL;
    if (!trips)
      continue;
    are_short = build_and(b, are_short, is_few(b, trips));
    copies = build_mul(b, copies, trips);
  }
  return build_and(b, are_short,
                   build_compare(b, copies, LLVMIntSLE, ir_int(b->i64, MAX_UNROLLED_COPIES)));
}

static bool is_fixed_element(const Access *access) {
  bool is_fixed = !access->array->is_written;
  for (int i = 0; i < access->array->rank; i++)
    is_fixed &= !poly_has_counters(access->subscripts[i]);
  return is_fixed;
}

// A field is asked by loading it here.
static Value read_may_fold(Settler *s, const Access *access) {
  Coder *c = s->c;
  const Array *array = access->array;
  if (array_is_variable(array))
    return variable_may_fold(s, array);
  if (access->is_certain && access->domain == access->statement->domain &&
      is_fixed_element(access)) {
    Element element = emit_element(c, access, &(Instance){0});
    return build_is_constant(c->b, emit_load(c, access, emit_address(c, access, &element)));
  }
  Value is_table = build_is_table(c->b, emit_base(c, array));
  return build_and(c->b, is_table, has_few_elements(s, access));
}

// Whether LLVM may come to know the value in some iteration.
static Value may_fold(Settler *s, const Term *term) {
  Builder *b = s->c->b;
  Value folds = ir_int(b->i1, -1), *known = map_get(&s->foldings, term);
  if (known)
    return *known;
  map_put(s->c->arena, &s->foldings, term, known = ARENA_NEW(s->c->arena, Value));
  *known = folds; // for a recurrence
  if (term->kind == TERM_INVARIANT && term->type == b->pointer && !LLVMIsAFunction(term->value))
    folds = build_is_table(b, emit_invariant(s->c, term->value)); // for a lookup
  else if (term->kind == TERM_INVARIANT && !LLVMIsConstant(term->value))
    folds = build_is_constant(b, emit_invariant(s->c, term->value));
  else if (term->kind == TERM_COUNT)
    folds = with_short_loops(s, folds, term->poly);
  else if (term->kind == TERM_READ)
    folds = read_may_fold(s, term->access);
  VEC_EACH (operand, &term->operands)
    folds = build_and(b, folds, may_fold(s, *operand));
  return *known = folds;
}

// Which iterations LLVM would round otherwise cannot be told, so the original runs.
static void exclude_folding(Settler *s, const Term *left, const Term *right) {
  Builder *b = s->c->b;
  Value first = may_fold(s, left), second = may_fold(s, right);
  s->is_alike = build_and(b, s->is_alike, build_not(b, build_and(b, first, second)));
}

static void settle_power(Settler *s, const Term *operand) {
  Builder *b = s->c->b;
  Value value = compute(s, operand);
  if (!LLVMIsConstant(value))
    s->is_alike = build_and(b, s->is_alike, build_not(b, build_is_constant(b, value)));
}

bool is_power(Value call) {
  return ir_is_intrinsic(call, "llvm.pow") || (calls_libm(call) && ir_calls_prefix(call, "pow"));
}

static void settle(Settler *s, const Term *given) {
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
    else
      exclude_folding(s, operands[0], operands[1]);
  } else if (is_real && is_power(term->value)) {
    for (int i = 0; i < 2; i++)
      if (is_steady(operands[i], MAX_DEPTH))
        settle_power(s, operands[i]);
      else
        exclude_folding(s, operands[i], operands[i]);
  }
  VEC_EACH (operand, &term->operands)
    settle(s, *operand);
}

static bool is_same_throughout(const Term *term, int budget) {
  bool is_same = term->kind == TERM_INVARIANT || (term->kind == TERM_OPERATION && budget) ||
                 (term->kind == TERM_READ && is_fixed_element(term->access));
  VEC_EACH (operand, &term->operands)
    is_same = is_same && is_same_throughout(*operand, budget - 1);
  return is_same;
}

static bool is_literal(const Term *term) {
  return term->kind == TERM_INVARIANT && LLVMIsConstant(term->value);
}

static bool rounds_by_arguments(Arena *arena, Map *seen, const Term *term) {
  if (!term || term->kind != TERM_OPERATION || map_get(seen, term))
    return false;
  map_put(arena, seen, term, (Term *)term);
  bool is_product = ir_is_intrinsic(term->value, "llvm.fmuladd");
  int fixed = 0, literals = 0;
  for (int i = 0; i < 2 && (is_product || is_power(term->value)); i++) {
    fixed += is_same_throughout(term->operands.items[i], MAX_DEPTH);
    literals += is_literal(term->operands.items[i]);
  }
  bool rounds = fixed > literals && (!is_product || fixed == 2);
  VEC_EACH (operand, &term->operands)
    rounds = rounds || rounds_by_arguments(arena, seen, *operand);
  return rounds;
}

// Clang gives this flag, with the value 0, to a module for full LTO. ThinLTO leaves our questions
// open until the link.
const char *link_time_obstacle(LLVMModuleRef module, const Nest *nest) {
  static const char flag[] = "ThinLTO";
  Map seen = {0};
  VEC_EACH (statement, &nest->statements)
    if (LLVMGetModuleFlag(module, flag, sizeof flag - 1) &&
        (rounds_by_arguments(nest->arena, &seen, (*statement)->guard) ||
         rounds_by_arguments(nest->arena, &seen, (*statement)->value)))
      return "under -flto, a product or power of fixed values may be rounded otherwise at the "
             "link; compute it before the nest, or use -flto=thin";
  return NULL;
}

Value emit_settled_constants(Coder *c) {
  Settler s = {c, .is_alike = ir_int(c->b->i1, -1)};
  VEC_EACH (statement, &c->plan->nest->statements) {
    settle(&s, (*statement)->guard);
    settle(&s, (*statement)->value);
  }
  return s.is_alike == ir_int(c->b->i1, -1) ? NULL : s.is_alike;
}
