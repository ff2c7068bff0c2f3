// Keeps good the pointers to members that serial code passes to functions. A block may leave a
// member in other planes, and on nodes any access may drop what was fetched before.
#include "frontend/dpc/program.h"

// By anything but the one member `loan`, which may be NULL.
static bool may_move_members(const Program *program, const Term *term, const Term *loan) {
  const Function *function = term->function;
  if (term->kind == TERM_BLOCK || (term->kind == TERM_MEMBER && program->spreads && term != loan))
    return true;
  if (term->kind == TERM_CALL &&
      (!function || function->kind == FUNCTION_UNSEEN || function->may_move_members))
    return true;
  VEC_EACH (child, &term->children)
    if (may_move_members(program, *child, loan))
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

static void protect_loans(Program *program, Term *term) {
  if (term->kind == TERM_BLOCK)
    return;
  VEC_EACH (child, &term->children)
    protect_loans(program, *child);
  VEC_EACH (loan, &term->loans)
    if (may_move_members(program, term, *loan))
      *(program->spreads ? &(*loan)->lent : &(*loan)->pinned) = true;
}

void program_protect_loans(Program *program) {
  find_movers(program);
  VEC_EACH (function, &program->functions)
    if ((*function)->body)
      protect_loans(program, (*function)->body);
}
