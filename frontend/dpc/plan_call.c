// Calls that VPs make in turn, or all together with their arguments in planes.
#include "frontend/dpc/planner.h"

// A variable that the leading thread stores and all threads read.
static Variable *new_mono(Planner *planner, CXType type) {
  Variable *variable = planner_temporary(planner, type, false);
  variable->per_vp = false;
  variable->mono = true;
  return variable;
}

static Variable *in_plane(Planner *planner, CXType type, Term *value) {
  Variable *variable = planner_temporary(planner, type, false);
  variable->stored = variable->passed = true;
  if (value)
    planner_add_fragment(planner, planner_store(planner, variable, value), variable);
  return variable;
}

typedef struct Copies {
  Terms in, out;
} Copies;

static Term *pointer_to_vp(Planner *planner, const Term *member) {
  Term *vp = term_copy(planner->arena, term_child(member, 0));
  const char *pattern = program_domain(planner->program, vp->type) ? "&$0" : "$0";
  return planner_pattern(planner, member, planner->program->address_type, pattern, vp, NULL);
}

// Two arguments that lead to one member of one VP share the copy of the first.
static void share_copy(Planner *planner, Term *loan, const Term *member,
                       const Term *earlier_store) {
  const Term *earlier = term_child(earlier_store, 1);
  if (earlier->member != member->member)
    return;
  Term *choice = planner_pattern(planner, loan, loan->type, "*($0 == $1 ? &$2 : &$3)",
                                 pointer_to_vp(planner, earlier), pointer_to_vp(planner, member));
  term_add(planner->arena, choice, term_copy(planner->arena, term_child(earlier_store, 0)));
  term_add(planner->arena, choice, term_copy(planner->arena, loan));
  term_replace(planner->arena, loan, choice);
}

// The callee outlives any one sweep, so a member that it points at is copied to a plane and back.
static Copies lend_copies(Planner *planner, Term *call) {
  Copies copies = {0};
  Members written = {0};
  VEC_EACH (loan, &call->loans)
    if (call_may_write_through(planner->scope, call, *loan))
      VEC_ADD(planner->arena, &written, (*loan)->member);
  VEC_EACH (entry, &call->loans) {
    Term *loan = *entry;
    loan->lent = false;
    Variable *copy = planner_temporary(planner, loan->type, false);
    copy->stored = copy->address_taken = true;
    Term *member = planner_substitute(planner, loan, copy);
    for (int earlier = copies.in.count - 1; earlier >= 0; earlier--)
      share_copy(planner, loan, member, copies.in.items[earlier]);
    VEC_PUSH(planner->arena, &copies.in,
             planner_store(planner, copy, term_copy(planner->arena, member)));
    if (VEC_HAS(&written, member->member))
      VEC_PUSH(
          planner->arena, &copies.out,
          term_of_assignment(planner->arena, member, "", planner_mention(planner, loan, copy)));
  }
  call->loans = (Terms){0};
  return copies;
}

// So does it outlive the sweep that takes a variable's address.
static void keep_pointed_variables(Planner *planner, Term *argument) {
  Terms terms =
      type_is_pointer(argument->used_as) ? term_list(planner->arena, argument) : (Terms){0};
  VEC_EACH (term, &terms) {
    const Term *object = term_pointed_at(*term);
    if (object && object->kind == TERM_VARIABLE && object->variable->per_vp)
      object->variable->stored |= object->variable->address_taken;
  }
}

static void pass_arguments(Planner *planner, Term *call) {
  int index = 0;
  VEC_EACH (parameter, &call->function->node->children) {
    if ((*parameter)->kind != CXCursor_ParmDecl)
      continue;
    CXType type = clang_getArgType(call->function->type, (unsigned)index);
    Term *argument = term_child(call, index++);
    bool is_mono = declaration_says(*parameter, "mono");
    if (is_mono && term_is_shared(argument))
      continue;
    keep_pointed_variables(planner, argument);
    Variable *variable = is_mono ? new_mono(planner, type) : in_plane(planner, type, NULL);
    Term *store = planner_store(planner, variable, planner_substitute(planner, argument, variable));
    if (is_mono)
      plan_store_once(planner, store);
    else
      planner_add_fragment(planner, store, variable);
  }
}

static void call_together(Planner *planner, Term *term) {
  Copies copies = lend_copies(planner, term);
  pass_arguments(planner, term);
  VEC_EACH (store, &copies.in)
    planner_add_fragment(planner, *store, term_child(*store, 0)->variable);
  CXType flag = planner->program->flag_type;
  Variable *mask = planner_new_mask(planner, planner->frame->mask, "$0",
                                    planner_pattern(planner, term, flag, "1", NULL, NULL), NULL);
  mask->stored = true;
  Variable *result = NULL;
  if (!type_is_void(term->type))
    result = term->function->mono_result ? planner_temporary(planner, term->type, true)
                                         : in_plane(planner, term->type, NULL);
  Term *nothing = planner_pattern(planner, term, term->type, "(void)0", NULL, NULL);
  Term *call =
      term_replace(planner->arena, term, result ? planner_mention(planner, term, result) : nothing);
  Steps *outer = planner_begin_vote(planner, call);
  Step *step = planner_add_step(planner, STEP_CALL, call);
  step->mask = mask;
  step->result = result;
  planner_end_vote(planner, outer);
  call->function->called_together = true;
  // A copy that stood unused for an earlier one is overwritten by it.
  while (copies.out.count)
    plan_statement(planner, copies.out.items[--copies.out.count]);
}

void plan_call(Planner *planner, Term *term) {
  Cause cause = effects_of_callee(planner->scope, term).cause;
  bool is_member = term->function && term->function->kind == FUNCTION_MEMBER;
  if (!cause.term) {
    planner_hold(planner, term);
    return;
  }
  planner_remark(planner, !is_member, cause);
  if (is_member) {
    call_together(planner, term);
  } else if (term->discarded || type_is_void(term->type)) {
    Term *nothing = planner_pattern(planner, term, term->type, "(void)0", NULL, NULL);
    planner_add_ordered(planner, term_replace(planner->arena, term, nothing), NULL);
  } else {
    Variable *result = planner_temporary(planner, term->type, false);
    planner_add_ordered(
        planner, planner_store(planner, result, planner_substitute(planner, term, result)), NULL);
  }
}
