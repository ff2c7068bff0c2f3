// The operations in which VPs meet: stores to one place, reductions, and calls.
#include "frontend/dpc/nodes.h"
#include "frontend/dpc/planner.h"

#include <string.h>

// A variable that the leading thread stores and all threads read.
static Variable *new_mono(Planner *planner, CXType type) {
  Variable *variable = planner_temporary(planner, type, false);
  variable->per_vp = false;
  variable->mono = true;
  return variable;
}

static void store_once(Planner *planner, Term *store) {
  if (term_is_shared(term_child(store, 0)) && term_is_shared(term_child(store, 1))) {
    planner_add_mono(planner, store);
    return;
  }
  Term *last =
      planner_reduce(planner, ">?", planner->program->long_type, planner_id(planner, store));
  planner_add_ordered(planner, store, last);
}

static void store_by_tree(Planner *planner, Term *store) {
  Term *value = term_child(store, 1);
  CXType type = value->used_as;
  bool subtracts = strcmp(store->op, "-") == 0;
  Term *total = planner_reduce(planner, store->op, type, value);
  store_once(planner, term_of_assignment(planner->arena, term_child(store, 0),
                                         subtracts ? "+" : store->op, total));
}

void plan_store(Planner *planner, Term *term) {
  StoreKind kind = store_kind(planner->scope, term);
  if (kind == STORE_PARALLEL) {
    planner_hold(planner, term);
    return;
  }
  Cause cause = effects_of(planner->scope, term).cause;
  bool scatters = kind == STORE_ORDERED && planner->program->spreads &&
                  (term->independent || place_of(planner->scope, term_child(term, 0)).key);
  if (scatters)
    planner_remark(planner, false, (Cause){term, "the store may go to another node"});
  else if (kind != STORE_ONCE)
    planner_remark(planner, kind == STORE_ORDERED, cause);
  // Its value is what the target holds: afterwards, or for `n++` before.
  Term *target = term_copy(planner->arena, term_child(term, 0));
  Term *store = term_replace(planner->arena, term,
                             planner_pattern(planner, term, term->type, "$0", target, NULL));
  if (store->postfix && !term->discarded)
    planner_hold(planner, term);
  store->discarded = true;
  if (kind == STORE_ORDERED)
    planner_add_ordered(planner, store, NULL);
  else if (kind == STORE_TREE)
    store_by_tree(planner, store);
  else
    store_once(planner, store);
  if (scatters)
    VEC_LAST(planner->steps)->scatters = true;
  if (!store->postfix || term->discarded)
    planner_hold(planner, term);
}

static Term *first_with(Planner *planner, Term *condition) {
  CXType type = planner->program->long_type;
  Term *candidate = planner_pattern(planner, condition, type, "$0 ? $1 : __dpc_no_vp", condition,
                                    planner_id(planner, condition));
  Term *lowest = planner_search(planner, "<?", type, candidate);
  return planner_pattern(planner, condition, type, "$0 == __dpc_no_vp ? -1 : $0", lowest, NULL);
}

static Term *position_of_best(Planner *planner, const char *op, Term *value) {
  value->used_as = value->type;
  // Evaluating it twice is cheaper than a plane.
  if (!term_is_light(value))
    plan_value(planner, value);
  Term *best = planner_reduce(planner, op, value->type, term_copy(planner->arena, value));
  const char *wins =
      type_is_floating(value->type)
          ? "$1 != $1 || ($0 == $1 && !__builtin_signbit($0) == !__builtin_signbit($1))"
          : "$0 == $1";
  return first_with(
      planner, planner_pattern(planner, value, planner->program->flag_type, wins, value, best));
}

// Starts each thread's running total at the sum over the threads before it.
static void sum_earlier_shares(Planner *planner, Variable *total, Term *value) {
  Term *has_team = planner_pattern(planner, value, planner->program->flag_type,
                                   "__dpc_crew->threads > 1", NULL, NULL);
  Steps *outer = planner_redirect(planner, &planner_add_step(planner, STEP_IF, has_team)->first);
  Term *earlier = planner_reduce(planner, "+", total->type, value);
  VEC_LAST(&planner->sweep->combinations).stops_before_thread = true;
  planner_add_step(planner, STEP_MONO, planner_store(planner, total, earlier));
  planner_redirect(planner, outer);
  planner->plan->scans_in_shares = true;
}

static Term *scan(Planner *planner, const Term *term, Term *value) {
  Variable *total = planner_temporary(planner, term->type, true); // each thread has its own
  Variable *result = planner_temporary(planner, term->type, false);
  long long count;
  result->distinct = term_is_integer(value, &count) && count == 1;
  if (!term_is_light(value))
    plan_value(planner, value);
  planner_add_step(
      planner, STEP_MONO,
      planner_store(planner, total, planner_pattern(planner, term, term->type, "0", NULL, NULL)));
  // A member function cannot choose how its caller's team shares out the VPs.
  bool in_shares = type_is_integer(term->type) && !planner->plan->single_thread &&
                   !planner->plan->region->function && !planner->program->spreads;
  if (in_shares)
    sum_earlier_shares(planner, total, term_copy(planner->arena, value));
  Term *add = term_of_assignment(planner->arena, planner_mention(planner, term, total), "+", value);
  add->gathers = true;
  Term *both =
      planner_pattern(planner, term, term->type, "$0, $1",
                      planner_store(planner, result, planner_mention(planner, term, total)), add);
  both->kind = TERM_COMMA;
  planner_add_ordered(planner, both, NULL);
  VEC_LAST(planner->steps)->in_shares = in_shares;
  if (planner->program->spreads && type_is_integer(term->type) &&
      type_size(term->type) <= type_size(planner->program->long_type))
    VEC_LAST(planner->steps)->total = planner_mention(planner, term, total);
  return planner_mention(planner, term, result);
}

static Term *reduce(Planner *planner, const Term *term, Term *operand) {
  const char *op = term->op;
  CXType flag = planner->program->flag_type;
  if (term->kind == TERM_SCAN)
    return scan(planner, term, operand);
  if (is_any_word(op, "argmin argmax"))
    return position_of_best(planner, strcmp(op, "argmin") == 0 ? "<?" : ">?", operand);
  if (strcmp(op, "first") == 0)
    return first_with(planner, operand);
  if (!is_any_word(op, "any all count"))
    return planner_reduce(planner, op, term->type, operand);
  bool is_all = strcmp(op, "all") == 0;
  Term *truth = planner_pattern(planner, term, flag, is_all ? "!$0" : "!!$0", operand, NULL);
  if (strcmp(op, "count") == 0)
    return planner_reduce(planner, "+", term->type, truth);
  return planner_pattern(planner, term, term->type, is_all ? "!$0" : "!!$0",
                         planner_search(planner, "|", flag, truth), NULL);
}

void plan_reduction(Planner *planner, Term *term) {
  Term *operand = term_child(term, 0);
  plan_expression(planner, operand);
  planner_remark(planner, false, (Cause){term, "a reduction needs all VPs"});
  term_replace(planner->arena, term, reduce(planner, term, operand));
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
      members_add(planner->arena, &written, (*loan)->member);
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
    if (members_include(&written, member->member))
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
      store_once(planner, store);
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

static bool is_ring_neighbour(const Term *vp) {
  if (vp->kind != TERM_NEIGHBOUR || !term_is_shared(term_child(vp, 0)) || !term_is_safe(vp))
    return false;
  long long offset;
  for (int dimension = 1; dimension < vp->children.count; dimension++)
    if (!term_is_integer(term_child(vp, dimension), &offset) || offset)
      return false;
  return true;
}

// `predecessor()->a = a` on all VPs only changes where the member is taken to start.
bool plan_shift(Planner *planner, Term *store) {
  Plan *plan = planner->plan;
  if (!term_is_op(store, TERM_ASSIGN, "") || !store->discarded || planner->frame->mask ||
      !plan->caches_planes || planner->program->lockstep)
    return false;
  const Term *target = term_child(store, 0), *value = term_child(store, 1);
  if (target->kind != TERM_MEMBER || value->kind != TERM_MEMBER ||
      target->member != value->member || members_include(&plan->viewed, target->member) ||
      (type_is_scalar(target->type) && !planner->loop_depth) ||
      (planner->program->spreads && type_has_plain_pointer(planner->program, target->type)))
    return false;
  bool gives = member_is_own(plan->region, value);
  const Term *neighbour = member_vp(gives ? target : value);
  if ((!gives && !member_is_own(plan->region, target)) || !is_ring_neighbour(neighbour))
    return false;
  Step *step = planner_add_step(planner, STEP_SHIFT, (Term *)neighbour);
  step->member = target->member;
  step->gives = gives;
  VEC_EACH (offset, &neighbour->children) {
    Effects reads = effects_of(planner->scope, *offset);
    effects_merge(planner->scope, &step->effects, &reads);
  }
  members_add(planner->arena, &plan->shifted, step->member);
  planner_remark(planner, false,
                 (Cause){store, arena_format(planner->arena,
                                             "member '%s' shifts by an index, and "
                                             "its data stays",
                                             step->member->name)});
  return true;
}
