// Keeps members where serial code has found them. A block may leave a member in other planes, and
// on nodes any access may drop what was fetched before.
#include "frontend/dpc/program.h"

static bool callee_may_move_members(const Function *function) {
  return !function || function->may_move_members ||
         (function->kind == FUNCTION_UNSEEN && !function->only_reads);
}

// By anything but the access `own`, which may be NULL.
static bool may_move_members(const Program *program, const Term *term, const Term *own) {
  if (term->kind == TERM_BLOCK || (term->kind == TERM_MEMBER && program->spreads && term != own) ||
      (term->kind == TERM_CALL && callee_may_move_members(term->function)))
    return true;
  VEC_EACH (child, &term->children)
    if (may_move_members(program, *child, own))
      return true;
  return false;
}

static void find_movers(Program *program) {
  for (bool grew = true; grew;) {
    grew = false;
    VEC_EACH (entry, &program->functions) {
      Function *function = *entry;
      if (function->body && !function->may_move_members &&
          may_move_members(program, function->body, NULL))
        function->may_move_members = grew = true;
    }
  }
}

// The load or store during which the member's address is held, or NULL if it is not one of those.
static Term *access_to(const Program *program, Term *member) {
  Term *lvalue = member;
  while (lvalue->parent && term_is_part(lvalue->parent) && term_child(lvalue->parent, 0) == lvalue)
    lvalue = lvalue->parent;
  Term *user = lvalue->parent;
  bool is_array = type_is_array(lvalue->type);
  if (!user || user->kind == TERM_ADDRESS || user->kind == TERM_MACHINE)
    return NULL;
  if (user->kind != TERM_ASSIGN || (term_child(user, 0) != lvalue && !type_is_array(user->type)))
    return is_array ? NULL : lvalue;
  // Clang finds a scalar's value before its place.
  return !type_is_scalar(user->type) || may_move_members(program, lvalue, NULL) ? user : NULL;
}

static void pin(Program *program, Term *during, Term *member) {
  if (during && may_move_members(program, during, member))
    VEC_PUSH(program->arena, &during->pinned, member);
}

static void pin_within(Program *program, Term *term) {
  if (term->kind == TERM_BLOCK)
    return;
  VEC_EACH (child, &term->children)
    pin_within(program, *child);
  if (term->kind == TERM_MEMBER && !program->spreads)
    pin(program, access_to(program, term), term);
  VEC_EACH (loan, &term->loans)
    if (program->spreads)
      (*loan)->lent |= may_move_members(program, term, *loan);
    else
      pin(program, term, *loan);
}

void program_pin_members(Program *program) {
  find_movers(program);
  VEC_EACH (function, &program->functions)
    if ((*function)->body)
      pin_within(program, (*function)->body);
}
