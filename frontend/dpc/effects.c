#include "frontend/dpc/effects.h"

#include <string.h>

static bool same_text(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

static bool same_root(const Place *a, const Place *b) {
  return a->root == b->root && a->member == b->member && a->variable == b->variable;
}

static bool same_access(const Access *a, const Access *b) {
  return same_root(&a->place, &b->place) && a->mode == b->mode && a->callee == b->callee &&
         a->independent == b->independent && a->place.by_name == b->place.by_name &&
         a->place.at_target == b->place.at_target && a->place.steady == b->place.steady &&
         a->place.type.data[0] == b->place.type.data[0] && same_text(a->place.key, b->place.key) &&
         (a->place.key || a->place.vp == b->place.vp) && same_text(a->exact_op, b->exact_op);
}

void effects_add(const Scope *scope, Effects *effects, Access access) {
  if (access.place.root == ROOT_PRIVATE)
    return;
  VEC_EACH (known, &effects->accesses)
    if (same_access(known, &access)) {
      known->in_loop |= access.in_loop;
      return;
    }
  VEC_PUSH(scope->arena, &effects->accesses, access);
}

void effects_merge(const Scope *scope, Effects *effects, const Effects *more) {
  VEC_EACH (access, &more->accesses)
    effects_add(scope, effects, *access);
  VEC_EACH (member, &more->renamed)
    VEC_ADD(scope->arena, &effects->renamed, *member);
  if (!effects->cause.term)
    effects->cause = more->cause;
}

static bool accesses_interfere(const Scope *scope, const Access *a, const Access *b) {
  return (a->mode != MODE_READ || b->mode != MODE_READ) &&
         (a->mode != MODE_COMBINE || b->mode != MODE_COMBINE) &&
         places_may_overlap(scope, &a->place, &b->place);
}

bool accesses_meet(const Scope *scope, const Access *a, const Access *b) {
  return accesses_interfere(scope, a, b) && !(a->place.key && same_root(&a->place, &b->place) &&
                                              same_text(a->place.key, b->place.key));
}

bool effects_interfere(const Scope *scope, const Effects *a, const Effects *b) {
  VEC_EACH (one, &a->accesses)
    VEC_EACH (other, &b->accesses)
      if (accesses_interfere(scope, one, other))
        return true;
  return false;
}

static const char *describe(const Scope *scope, const Place *place) {
  if (place->member)
    return arena_format(scope->arena, "member '%s'", place->member->name);
  if (place->variable && place->variable->node)
    return arena_format(scope->arena, "'%s'", place->variable->name);
  return place->variable               ? "the result of a reduction"
         : place->root == ROOT_UNKNOWN ? "memory behind a pointer"
                                       : "what a call touches";
}

static Cause explain(const Scope *scope, const Access *first, const Access *second) {
  static const char *const verbs[] = {"reads", "stores", "combines into"};
  const char *text = arena_format(
      scope->arena, "one VP %s %s before another %s %s", verbs[first->mode],
      describe(scope, &first->place), verbs[second->mode],
      same_root(&first->place, &second->place) ? "it" : describe(scope, &second->place));
  if (!same_root(&first->place, &second->place))
    text = arena_format(scope->arena, "%s; if they never overlap, declare the pointers 'restrict'",
                        text);
  return (Cause){second->term, text};
}

static bool renaming_helps(const Access *read, const Access *write) {
  return read->mode == MODE_READ && read->place.member && write->place.own && !read->independent &&
         !write->independent && type_is_scalar(write->place.member->type) &&
         !clang_isVolatileQualifiedType(write->place.member->type);
}

Cause effects_meet(const Scope *scope, const Effects *first, const Effects *second,
                   Members *renamed) {
  VEC_EACH (later, &second->accesses)
    VEC_EACH (earlier, &first->accesses) {
      if (!accesses_meet(scope, earlier, later))
        continue;
      if (!renaming_helps(earlier, later))
        return explain(scope, earlier, later);
      VEC_ADD(scope->arena, renamed, later->place.member);
    }
  return (Cause){0};
}

static bool is_checked(const Scope *scope, const Effects *effects, const Term *within) {
  return scope->region && !within->independent && !effects->cause.term;
}

static void then(const Scope *scope, const Term *within, Effects *effects, Effects next) {
  if (!next.cause.term && is_checked(scope, effects, within))
    effects->cause = effects_meet(scope, effects, &next, &effects->renamed);
  effects_merge(scope, effects, &next);
}

// All operands are read before any store, so C's freedom of order is not enough.
static void beside(const Scope *scope, const Term *within, Effects *effects, Effects other) {
  if (!other.cause.term && is_checked(scope, effects, within) &&
      effects_interfere(scope, effects, &other))
    effects->cause = (Cause){within, "one operand stores what another uses"};
  effects_merge(scope, effects, &other);
}

static Effects accessing(const Scope *scope, const Term *lvalue, Mode mode) {
  Effects effects = {0};
  effects_add(scope, &effects,
              (Access){place_of(scope, lvalue), mode, lvalue, .independent = lvalue->independent});
  return effects;
}

static Effects of_children(const Scope *scope, const Term *term, bool in_order) {
  Effects effects = {0};
  VEC_EACH (child, &term->children)
    (in_order ? then : beside)(scope, term, &effects, effects_of(scope, *child));
  return effects;
}

static Effects of_address(const Scope *scope, const Term *lvalue) {
  if (!term_is_lvalue(lvalue))
    return effects_of(scope, lvalue);
  if (lvalue->kind == TERM_FIELD && !type_is_pointer(term_child(lvalue, 0)->type))
    return of_address(scope, term_child(lvalue, 0));
  return of_children(scope, lvalue, false);
}

Effects effects_of_operands(const Scope *scope, const Term *term) {
  if (term->kind != TERM_ASSIGN)
    return of_children(scope, term, false);
  const Term *value = term_child(term, 1);
  Effects effects = of_address(scope, term_child(term, 0));
  beside(scope, term, &effects, effects_of(scope, value));
  if (type_is_array(term->type))
    then(scope, term, &effects, accessing(scope, value, MODE_READ));
  return effects;
}

static const char *exact_op(const Term *store) {
  if (is_any_word(store->op, "<? >?"))
    return type_equal(store->type, term_child(store, 1)->used_as) ? store->op : NULL;
  return !type_is_integer(store->type) ? NULL : strcmp(store->op, "-") == 0 ? "+" : store->op;
}

static Effects of_store(const Scope *scope, const Term *store) {
  static const char *const causes[] = {
      [STORE_ONCE] = "a mono store happens once for all VPs",
      [STORE_LAST] = "all VPs store to one place",
      [STORE_TREE] = "all VPs combine into one place",
      [STORE_ORDERED] = "VPs may store to the same place",
  };
  const Term *target = term_child(store, 0);
  Effects effects = effects_of_operands(scope, store);
  bool deferred = scope->region && store_is_deferred(scope, store);
  Effects own = accessing(scope, target, deferred ? MODE_COMBINE : MODE_WRITE);
  StoreKind kind = scope->region ? store_kind(scope, store) : STORE_PARALLEL;
  if (deferred)
    own.accesses.items[0].exact_op = exact_op(store);
  else if (kind != STORE_PARALLEL)
    own.cause = (Cause){store, causes[kind]};
  if (store->op[0] && !deferred) {
    Effects read = accessing(scope, target, MODE_READ);
    effects_merge(scope, &own, &read);
  }
  then(scope, store, &effects, own);
  return effects;
}

// The order of all combinations into one place must not matter, or each round needs a reduction.
static Cause check_repeated_combinations(const Effects *round) {
  VEC_EACH (a, &round->accesses)
    VEC_EACH (b, &round->accesses)
      if (a->mode == MODE_COMBINE && b->mode == MODE_COMBINE && same_root(&a->place, &b->place) &&
          !(a->exact_op && same_text(a->exact_op, b->exact_op)))
        return (Cause){a->term, "each round of the loop ends a reduction; gather into a poly "
                                "variable, and combine that after the loop"};
  return (Cause){0};
}

static Effects of_loop(const Scope *scope, const Term *loop) {
  Effects round = {0};
  const Term *parts[] = {loop->condition, loop->body, loop->step};
  for (int index = 0; index < COUNT_OF(parts); index++)
    if (parts[index])
      then(scope, loop, &round, effects_of(scope, parts[index]));
  if (is_checked(scope, &round, loop))
    round.cause = effects_meet(scope, &round, &round, &round.renamed);
  if (!round.cause.term)
    round.cause = check_repeated_combinations(&round);
  VEC_EACH (access, &round.accesses)
    access->in_loop = true;
  Effects effects = loop->start ? effects_of(scope, loop->start) : (Effects){0};
  then(scope, loop, &effects, round);
  return effects;
}

static Effects of_definition(const Scope *scope, const Term *term) {
  Effects effects = of_children(scope, term, false);
  Variable *variable = term->variable;
  if (variable->region && !variable->per_vp && !effects.cause.term)
    effects.cause = (Cause){term, "all VPs share a mono variable"};
  if (variable->per_vp && variable->escapes)
    then(scope, term, &effects,
         accessing(scope, term_of_variable(scope->arena, term, variable), MODE_WRITE));
  return effects;
}

static Effects caused(Effects effects, const Term *term, const char *text) {
  if (!effects.cause.term)
    effects.cause = (Cause){term, text};
  return effects;
}

Effects effects_of(const Scope *scope, const Term *term) {
  Effects effects;
  if (term->constant)
    return (Effects){0};
  if (term->kind == TERM_VARIABLE && term->variable->formula)
    return effects_of(scope, term->variable->formula);
  if (term_is_lvalue(term)) {
    effects = of_address(scope, term);
    if (!type_is_array(term->type))
      then(scope, term, &effects, accessing(scope, term, MODE_READ));
    return effects;
  }
  switch (term->kind) {
  case TERM_ADDRESS:
    return of_address(scope, term_child(term, 0));
  case TERM_ASSIGN:
    return of_store(scope, term);
  case TERM_CALL:
  case TERM_MACHINE:
  case TERM_LIFETIME:
    effects = of_children(scope, term, false);
    then(scope, term, &effects, effects_of_callee(scope, term));
    return effects;
  case TERM_REDUCTION:
  case TERM_SCAN:
    return caused(of_children(scope, term, false), term, "a reduction needs all VPs");
  case TERM_LOOP:
    return of_loop(scope, term);
  case TERM_DEFINITION:
    return of_definition(scope, term);
  case TERM_BREAK:
  case TERM_CONTINUE:
    return term->target->in_step ? caused((Effects){0}, term, "all VPs jump together")
                                 : (Effects){0};
  default:
    return of_children(scope, term,
                       term_is_statement(term) ||
                           (term->kind >= TERM_AND && term->kind <= TERM_COMMA));
  }
}
