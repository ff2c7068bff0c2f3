// Recognizes statements that only add to their element, or apply another such operator, where the
// order cannot change the result: on integers, or with the user's leave. Lanes may then share one
// element, each with a total of its own:
//
//   if (a[i] > 0) s = s - a[i]    =>    if (a[i] > 0) fold_add(&s, 0 - a[i])
#include "passes/tile/plan.h"

typedef enum Role { ROLE_NONE, ROLE_TOTAL, ROLE_SPOILT } Role; // of the old value in a term

typedef struct Matcher {
  Arena arena;
  Map roles; // by term
  const Access *write;
  Fold fold; // FOLD_LAST until an operator is met
} Matcher;

static Role role_of(Matcher *m, const Term *term);

static Role applied(Matcher *m, Fold fold, Role left, Role right) {
  if (left + right != ROLE_TOTAL)
    return left + right ? ROLE_SPOILT : ROLE_NONE;
  bool agrees = fold != FOLD_LAST && (m->fold == FOLD_LAST || m->fold == fold);
  m->fold = fold;
  return agrees ? ROLE_TOTAL : ROLE_SPOILT;
}

static Role absent_from(Matcher *m, const Term *term) {
  return role_of(m, term) == ROLE_NONE ? ROLE_NONE : ROLE_SPOILT;
}

static bool may_regroup(const Term *term) {
  return !ir_is_floating(term->type) ||
         (LLVMCanValueUseFastMathFlags(term->value) &&
          LLVMGetFastMathFlags(term->value) & LLVMFastMathAllowReassoc);
}

static Role role_in_operation(Matcher *m, const Term *term) {
  const Term *const *operands = term->operands.items, *left, *right;
  Fold extreme = integer_extreme_in(term, &left, &right);
  if (extreme != FOLD_LAST)
    return applied(m, extreme, role_of(m, left), role_of(m, right));
  if (term->kind == TERM_CHOICE || LLVMIsASelectInst(term->value)) {
    Role role = role_of(m, operands[1]);
    return absent_from(m, operands[0]) || role != role_of(m, operands[2]) ? ROLE_SPOILT : role;
  }
  LLVMOpcode opcode = may_regroup(term) ? ir_opcode(term->value) : 0;
  if (opcode == LLVMSub || opcode == LLVMFSub)
    return applied(m, opcode == LLVMSub ? FOLD_ADD : FOLD_FADD, role_of(m, operands[0]),
                   absent_from(m, operands[1]));
  if (opcode && ir_is_intrinsic(term->value, "llvm.fmuladd"))
    return applied(m, FOLD_FADD, absent_from(m, operands[0]) | absent_from(m, operands[1]),
                   role_of(m, operands[2]));
  if (opcode && fold_of_opcode(opcode) != FOLD_LAST)
    return applied(m, fold_of_opcode(opcode), role_of(m, operands[0]), role_of(m, operands[1]));
  Role role = ROLE_NONE;
  VEC_EACH (operand, &term->operands)
    role |= absent_from(m, *operand);
  return role;
}

static Role role_of(Matcher *m, const Term *term) {
  static Role roles[] = {ROLE_NONE, ROLE_TOTAL, ROLE_SPOILT};
  const Role *known = term ? map_get(&m->roles, term) : roles;
  if (known)
    return *known;
  Role role = term->kind >= TERM_OPERATION ? role_in_operation(m, term) : ROLE_NONE;
  if (term->kind == TERM_READ && term->access->array == m->write->array)
    role = access_same_element(term->access, m->write) && term->type == m->write->type
               ? ROLE_TOTAL
               : ROLE_SPOILT;
  map_put(&m->arena, &m->roles, term, &roles[role]);
  return role;
}

static bool fits_fold(Type type) {
  return ir_is_floating(type) ||
         (ir_is_kind(type, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(type) <= 64);
}

Fold statement_fold(const Statement *statement) {
  const Access *write = statement->write;
  // The total is stored even if no lane adds to it.
  if (!fits_fold(write->type) ||
      (!array_is_variable(write->array) && (statement->guard || !write->is_certain)))
    return FOLD_LAST;
  Matcher m = {.write = write, .fold = FOLD_LAST};
  bool folds = !absent_from(&m, statement->guard) && role_of(&m, statement->value) == ROLE_TOTAL;
  arena_free(&m.arena);
  return folds ? m.fold : FOLD_LAST;
}

typedef struct Splitter {
  Arena *arena;
  Matcher matcher;
  Map seen;
  Terms *inputs;
} Splitter;

// The arms of a choice are not sure to be computed, so they could not be computed ahead.
static bool split(Splitter *s, const Term *term) {
  if (term->kind == TERM_INVARIANT || map_get(&s->seen, term))
    return true;
  map_put(s->arena, &s->seen, term, s);
  if (role_of(&s->matcher, term) == ROLE_NONE) {
    VEC_PUSH(s->arena, s->inputs, term);
    return fits_fold(term->type);
  }
  bool splits = term->kind != TERM_CHOICE;
  VEC_EACH (operand, &term->operands)
    splits = splits && split(s, *operand);
  return splits;
}

bool find_chain_inputs(Arena *arena, const Statement *statement, Terms *inputs) {
  enum { MAX_INPUTS = 6 };
  Splitter s = {arena, {.write = statement->write, .fold = FOLD_LAST}, .inputs = inputs};
  bool is_chain = array_is_variable(statement->write->array) && !statement->guard &&
                  split(&s, statement->value);
  arena_free(&s.matcher.arena);
  return is_chain && inputs->count <= MAX_INPUTS;
}
