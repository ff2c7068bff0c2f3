// Recognizes statements of the form x = max(x, y) on integers, and likewise min. Those on one
// element give the same bits in any order, so a band need not keep theirs.
#include "passes/tile/plan.h"

typedef struct Update {
  LLVMIntPredicate keeps; // the old value, if it compares so with the new; 0 if it is no update
  const Term *old, *offered;
} Update;

static LLVMIntPredicate strict(LLVMIntPredicate is) {
  return is < LLVMIntUGT ? 0 : is - (is - LLVMIntUGT) % 2;
}

static LLVMIntPredicate reversed(LLVMIntPredicate is) {
  return !is ? 0 : is == LLVMIntUGT || is == LLVMIntSGT ? is + 2 : is - 2;
}

// As `first keeps second ? first : second`.
static Update extreme_in(const Term *term) {
  static const char *const names[] = {"llvm.umax", "llvm.umin", "llvm.smax", "llvm.smin"};
  const Term *const *operands = term->operands.items;
  for (int i = 0; term->kind == TERM_OPERATION && i < COUNT_OF(names); i++)
    if (ir_is_intrinsic(term->value, names[i]))
      return (Update){LLVMIntUGT + 2 * i, operands[0], operands[1]};
  bool chooses =
      term->kind == TERM_CHOICE || (term->kind == TERM_OPERATION && LLVMIsASelectInst(term->value));
  if (!chooses || operands[0]->kind != TERM_OPERATION || !LLVMIsAICmpInst(operands[0]->value))
    return (Update){0};
  const Term *const *compared = operands[0]->operands.items;
  LLVMIntPredicate is = strict(LLVMGetICmpPredicate(operands[0]->value));
  if (compared[0] == operands[1] && compared[1] == operands[2])
    return (Update){is, operands[1], operands[2]};
  if (compared[0] == operands[2] && compared[1] == operands[1])
    return (Update){reversed(is), operands[1], operands[2]};
  return (Update){0};
}

Fold integer_extreme_in(const Term *term, const Term **left, const Term **right) {
  static const Fold folds[] = {FOLD_UMAX, FOLD_UMIN, FOLD_SMAX, FOLD_SMIN};
  Update update = ir_is_kind(term->type, LLVMIntegerTypeKind) ? extreme_in(term) : (Update){0};
  *left = update.old;
  *right = update.offered;
  return update.keeps ? folds[(update.keeps - LLVMIntUGT) / 2] : FOLD_LAST;
}

static bool reads_target(const Term *term, const Statement *statement) {
  return term->kind == TERM_READ && access_same_element(term->access, statement->write);
}

static bool contains(Arena *arena, Map *seen, const Term *term, const Term *wanted) {
  if (!term || map_get(seen, term))
    return false;
  map_put(arena, seen, term, seen);
  bool found = term == wanted;
  VEC_EACH (operand, &term->operands)
    found = found || contains(arena, seen, *operand, wanted);
  return found;
}

// The kind of update, if `access` is the write of one or its read of the old value; else 0.
static LLVMIntPredicate update_by(Arena *arena, const Access *access) {
  const Statement *statement = access->statement;
  if (!ir_is_kind(access->type, LLVMIntegerTypeKind) || array_is_variable(access->array))
    return 0;
  Update update = extreme_in(statement->value);
  if (update.keeps && !reads_target(update.old, statement))
    update = (Update){update.keeps, update.offered, update.old};
  Map seen = {0};
  bool is_update = update.keeps && reads_target(update.old, statement) &&
                   (access == statement->write || access == update.old->access) &&
                   !contains(arena, &seen, update.offered, update.old) &&
                   !contains(arena, &seen, statement->guard, update.old);
  return is_update ? update.keeps : 0;
}

bool accesses_commute(Arena *arena, const Access *source, const Access *target) {
  // One statement's order is kept, which costs little and keeps its sums in their loops.
  LLVMIntPredicate kind = source->statement == target->statement ? 0 : update_by(arena, source);
  return kind && kind == update_by(arena, target);
}
