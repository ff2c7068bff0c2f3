// Finds what a step reads of members, in terms that can be evaluated before it runs. They may name
// more VPs than it reads, but never fewer. Where they cannot be found, it wants the whole member.
#include "frontend/dpc/nodes.h"

#include "frontend/dpc/uniform.h"

#include <string.h>

typedef struct Finder {
  const Scope *scope;
  Wants wants;
  // What the step may have changed by now.
  Members stored_members;
  Variables stored_variables;
  bool has_jumped, has_stored_anywhere;
  bool sweeps, may_change_mono_data;
} Finder;

typedef struct Foresight {
  Finder *finder;
  Want *want;
  bool is_certain; // every VP of the step evaluates the term, so that it cannot trap
  int budget;
} Foresight;

static bool foresee(Foresight *f, Term *term);

static bool is_declared_within(const Region *region, const Variable *variable) {
  return variable->region || (variable->node && region->body->first <= variable->node->at &&
                              variable->node->at <= region->body->last);
}

static bool foresee_variable(Foresight *f, Term *term) {
  Variable *variable = term->variable;
  const Scope *scope = f->finder->scope;
  if (term->children.count || variable->formula)
    return false;
  if (f->finder->may_change_mono_data && f->finder->has_stored_anywhere && !variable->hoisted)
    return false;
  if (!variable->per_vp || variable->lifted)
    return !VEC_HAS(&f->finder->stored_variables, variable) &&
           (variable->hoisted || !is_declared_within(scope->region, variable));
  if (!type_is_scalar(variable->type) || variable->address_taken)
    return false;
  if (variable->stored && !VEC_HAS(&f->finder->stored_variables, variable)) {
    VEC_ADD(scope->arena, &f->want->used, variable);
    return true;
  }
  const char *type = type_spelling(&scope->program->tree, variable->type);
  if (!variable_value(variable) || !type)
    return false;
  // A mere cast would let a product fuse with what is added to the variable.
  Term *value = term_copy(scope->arena, variable_value(variable));
  term_replace(scope->arena, term,
               term_of_pattern(scope->arena, term, variable->type,
                               arena_format(scope->arena, "((%s){$0})", type), value, NULL));
  return foresee(f, value);
}

// Of one subscript that is not constant, all values are tried.
static bool foresee_own_part(Foresight *f, Term *term) {
  const Scope *scope = f->finder->scope;
  for (; term_is_part(term); term = term_child(term, 0)) {
    if (term->kind != TERM_INDEX || term_child(term, 1)->constant)
      continue;
    if (f->want->rounds || term_child(term, 0)->type.kind != CXType_ConstantArray)
      return false;
    f->want->rounds = clang_getArraySize(term_child(term, 0)->type);
    term_replace(
        scope->arena, term_child(term, 1),
        term_of_pattern(scope->arena, term, scope->program->long_type, "__dpc_k", NULL, NULL));
  }
  return term_child(term, 0)->kind == TERM_THIS && !term->lent &&
         !VEC_HAS(&f->finder->stored_members, term->member);
}

static bool may_trap_itself(const Term *term) {
  long long divisor;
  if (term->kind == TERM_OPERATION && term->op && is_any_word(term->op, "/ %"))
    return type_is_integer(term->type) && term_child(term, 1)->kind != TERM_EXTENT &&
           !(term_is_integer(term_child(term, 1), &divisor) && divisor > 0);
  return term->kind == TERM_INDEX || term->kind == TERM_DEREFERENCE || term->kind == TERM_FIELD;
}

// An element of a named table can be read even where no VP would.
static void guard_subscript(Arena *arena, Term *term) {
  Term *table = term->kind == TERM_INDEX ? term_child(term, 0) : NULL;
  if (!table || table->kind != TERM_VARIABLE || table->type.kind != CXType_ConstantArray ||
      !type_is_scalar(term->type))
    return;
  const char *pattern = arena_format(arena, "((unsigned long)$1 < %lld ? $0[$1] : 0)",
                                     clang_getArraySize(table->type));
  term_replace(arena, term,
               term_of_pattern(arena, term, term->type, pattern, table, term_child(term, 1)));
}

// Rewrites a copy of a term so that it can be evaluated ahead; false if it cannot be.
static bool foresee(Foresight *f, Term *term) {
  if (term->constant)
    return true;
  if (--f->budget < 0 || clang_isVolatileQualifiedType(term->type) || term_has_effect(term) ||
      term->kind > TERM_RANDOM || term_is_compound_literal(term))
    return false;
  if (term->kind == TERM_VARIABLE)
    return foresee_variable(f, term);
  if (term_whole(term)->kind == TERM_MEMBER)
    return foresee_own_part(f, term);
  if (f->finder->scope->program->translation->may_round_freely && type_is_floating(term->type) &&
      term->kind != TERM_CAST)
    return false;
  VEC_EACH (child, &term->children)
    if (!foresee(f, *child))
      return false;
  guard_subscript(f->finder->scope->arena, term);
  return !may_trap_itself(term) || (f->is_certain && !f->want->rounds);
}

static Term *foreseen(Finder *finder, Want *want, const Term *term, bool is_certain) {
  enum { MOST_TERMS = 64 };
  Term *copy = term_copy(finder->scope->arena, term);
  return foresee(&(Foresight){finder, want, is_certain && !finder->has_jumped, MOST_TERMS}, copy)
             ? copy
             : NULL;
}

static bool bound_offsets(Finder *finder, Want *want, const Term *neighbour, bool is_certain) {
  for (int index = 0; index < neighbour->children.count; index++) {
    const Term *offset = term_child(neighbour, index);
    Term *known = foreseen(finder, &(Want){0}, offset, is_certain);
    if (known && term_is_shared(known) && term_is_safe(known))
      want->offsets[index] = known;
    else if (!(want->reaches[index] = offset_reach(finder->scope, offset)))
      return false;
  }
  return true;
}

static void add_want(Finder *finder, Want want) {
  Arena *arena = finder->scope->arena;
  VEC_EACH (known, &finder->wants)
    if (known->member == want.member && known->kind == want.kind &&
        (!want.vp || !strcmp(term_key(arena, known->vp), term_key(arena, want.vp))))
      return;
  VEC_PUSH(arena, &finder->wants, want);
}

static void note_read(Finder *finder, const Term *member, bool is_certain) {
  Want want = {WANT_OWN, member->member, .at = member->at};
  const Term *vp = member_vp(member);
  if (member_is_own(finder->scope->region, member)) {
    add_want(finder, want);
  } else if (vp->kind == TERM_NEIGHBOUR && bound_offsets(finder, &want, vp, is_certain)) {
    want.kind = WANT_NEIGHBOURS;
    want.vp = (Term *)vp;
    add_want(finder, want);
  } else {
    want.vp = foreseen(finder, &want, vp, is_certain);
    // A term that may trap needs a VP to vouch for it, and a node may have none.
    bool needs_no_vp = want.vp && (term_is_safe(want.vp) || !finder->sweeps);
    want.kind = !want.vp ? WANT_ALL : term_is_shared(want.vp) && needs_no_vp ? WANT_VP : WANT_NAMED;
    add_want(finder, want);
  }
}

static void note_callee(Finder *finder, const Term *call) {
  Effects effects = effects_of_callee(finder->scope, call);
  VEC_EACH (access, &effects.accesses) {
    const Place *place = &access->place;
    if (!place->member || access->mode != MODE_READ || access->callee < FUNCTION_VISIBLE)
      continue;
    Want want = {place->own ? WANT_OWN : WANT_ALL, place->member, .at = call->at};
    if (access->callee == FUNCTION_MEMBER && term_is_constant_neighbour(place->vp)) {
      want = (Want){WANT_NEIGHBOURS, place->member, call->at, .vp = (Term *)place->vp};
      bound_offsets(finder, &want, place->vp, false);
    }
    add_want(finder, want);
  }
}

static void note_stores(Finder *finder, const Term *term) {
  Arena *arena = finder->scope->arena;
  Effects effects = term->kind == TERM_CALL ? effects_of_callee(finder->scope, term) : (Effects){0};
  VEC_EACH (access, &effects.accesses)
    if (access->place.member && access->mode != MODE_READ)
      VEC_ADD(arena, &finder->stored_members, access->place.member);
  const Term *target = term->kind == TERM_ASSIGN ? term_whole(term_child(term, 0)) : term;
  if (target->kind == TERM_MEMBER && target != term)
    VEC_ADD(arena, &finder->stored_members, target->member);
  else if (target->kind == TERM_DEFINITION || (target->kind == TERM_VARIABLE && target != term))
    VEC_ADD(arena, &finder->stored_variables, target->variable);
  else
    finder->has_stored_anywhere |= term->kind == TERM_ASSIGN || term_may_act_by_call(term);
  finder->has_jumped |= term->kind >= TERM_BREAK ||
                        (term_is_statement(term) && term->pattern && strstr(term->pattern, "goto"));
}

static bool is_branching(const Term *term) {
  return (term->kind >= TERM_AND && term->kind <= TERM_CHOICE) ||
         (term->kind >= TERM_IF && term->kind <= TERM_CASE);
}

// `only_stored` is the member that a plain store goes to, which it need not read.
static void visit(Finder *finder, const Term *term, bool is_certain, const Term *only_stored) {
  if (term->constant)
    return;
  if (term->kind == TERM_LOOP) {
    Terms round = term_list(finder->scope->arena, (Term *)term);
    VEC_EACH (part, &round)
      note_stores(finder, *part);
  }
  if (term->kind == TERM_VARIABLE && term->variable->formula)
    visit(finder, term->variable->formula, false, NULL);
  if (term_is_op(term, TERM_ASSIGN, ""))
    only_stored = term_whole(term_child(term, 0));
  VEC_EACH (child, &term->children)
    visit(finder, *child,
          is_certain && term->kind != TERM_LOOP &&
              (!is_branching(term) || child == term->children.items),
          child == term->children.items ? only_stored : NULL);
  if (term->kind == TERM_MEMBER && term != only_stored)
    note_read(finder, term, is_certain);
  if (term->kind == TERM_CALL)
    note_callee(finder, term);
  note_stores(finder, term);
}

Wants wants_of(const Scope *scope, const Step *step) {
  bool sweeps = step->kind == STEP_SWEEP;
  Finder finder = {scope, .sweeps = sweeps, .may_change_mono_data = step->everywhere || !sweeps};
  if (step->term && step->kind != STEP_SWEEP)
    visit(&finder, step->term, true, NULL);
  VEC_EACH (fragment, &step->fragments) {
    if (fragment->mask && fragment->mask->formula)
      visit(&finder, fragment->mask->formula, false, NULL);
    if (fragment->term && step->posts) { // the target's own node reads it
      visit(&finder, term_child(fragment->term, 0), !fragment->mask,
            term_whole(term_child(fragment->term, 0)));
      visit(&finder, term_child(fragment->term, 1), !fragment->mask, NULL);
    } else if (fragment->term) {
      visit(&finder, fragment->term, !fragment->mask, NULL);
    }
  }
  return finder.wants;
}
