#include "frontend/dpc/nodes.h"

#include <string.h>

static void read_layout(Program *program, int open) {
  const Tokens *tokens = program->tokens;
  bool is_well_formed = tokens_directive_end(tokens, open) == open + 7 &&
                        tokens_is(tokens, open + 2, "(") && tokens_is(tokens, open + 4, ",") &&
                        !strcasecmp(tokens->items[open + 5].text, "interleaved") &&
                        tokens_is(tokens, open + 6, ")");
  if (!is_well_formed) {
    translation_error(program->translation, open + 1, "expected 'layout(NAME, interleaved)'");
    return;
  }
  VEC_EACH (domain, &program->domains)
    if ((*domain)->name && tokens_is(tokens, open + 3, (*domain)->name)) {
      (*domain)->interleaved = true;
      return;
    }
  translation_error(program->translation, open + 3, "'%s' is not the array of a domain",
                    tokens->items[open + 3].text);
}

static bool has_serial_access(const Term *term) {
  VEC_EACH (child, &term->children)
    if (term->kind != TERM_BLOCK && has_serial_access(*child))
      return true;
  return term->kind == TERM_MEMBER;
}

void program_prepare_nodes(Program *program) {
  const Tokens *tokens = program->tokens;
  for (int index = 0; index < tokens->count; index++)
    if (tokens->items[index].kind == TOKEN_DIRECTIVE && !strcmp(tokens->items[index].text, "dpc") &&
        !strcasecmp(tokens->items[index + 1].text, "layout"))
      read_layout(program, index);
  bool has_entry = false;
  VEC_EACH (entry, &program->functions) {
    const Function *function = *entry;
    if (!function->body || is_any_word(function->name, "main DPC_main"))
      continue;
    program->has_accessors |= has_serial_access(function->body);
    has_entry |= clang_getCursorLinkage(function->node->cursor) == CXLinkage_External;
  }
  program->exposes_members = program->has_accessors && has_entry;
}

bool type_has_plain_pointer(const Program *program, CXType type) {
  while (type_is_array(type))
    type = type_target(type);
  if (type.kind != CXType_Record)
    return type_is_pointer(type) && !program_domain_behind(program, type);
  Cursors fields = type_fields(program->arena, type);
  VEC_EACH (field, &fields)
    if (type_has_plain_pointer(program, type_of(*field)))
      return true;
  return false;
}

// A function of another file may run on its VP's node, unless it is given mono data to change.
// Any function that is handed another may do anything.
static bool stays_with_owner(const Scope *scope, const Term *call) {
  if (call->kind == TERM_MACHINE || call->kind == TERM_LIFETIME)
    return false;
  if (call->kind != TERM_CALL)
    return true;
  VEC_EACH (argument, &call->children)
    if (type_is_callback((*argument)->type))
      return false;
  const Function *function = call->function;
  if (!function || function->kind != FUNCTION_UNSEEN || function->only_reads)
    return function;
  VEC_EACH (entry, &call->children) {
    const Term *argument = *entry;
    CXType type = argument->used_as;
    if (!type_has_plain_pointer(scope->program, type) && !type_is_array(type))
      continue;
    if (!type_is_pointer(type) && !type_is_array(type))
      return false;
    if (type_has_plain_pointer(scope->program, type_target(type)))
      return false;
    Place place = place_behind(scope, argument, false);
    if (place.root != ROOT_PRIVATE && !place.own && !clang_isConstQualifiedType(type_target(type)))
      return false;
  }
  return true;
}

static const char *reason_of_write(const Scope *scope, const Access *access) {
  const Place *place = &access->place;
  switch (place->root) {
  case ROOT_MEMBER:
    return type_has_plain_pointer(scope->program, place->member->type)
               ? "a plain pointer is good only on its own node; store an index instead"
           : place->own ? NULL
                        : "it stores to other VPs in a way that cannot be bundled; give the store "
                          "a statement of its own, in the block";
  case ROOT_WORLD:
    return access->callee >= FUNCTION_VISIBLE ? "the call may change mono data" : NULL;
  case ROOT_LIBRARY:
    return "the C library's state is the same on all nodes";
  default:
    return "it stores to mono data, which every node holds; store to a member instead";
  }
}

Cause cause_to_run_everywhere(const Scope *scope, const Term *term, const Effects *effects) {
  if (!scope->program->spreads)
    return (Cause){0};
  VEC_EACH (access, &effects->accesses)
    if (access->mode == MODE_WRITE && reason_of_write(scope, access))
      return (Cause){access->term, reason_of_write(scope, access)};
  Terms terms = term ? term_list(scope->arena, (Term *)term) : (Terms){0};
  VEC_EACH (part, &terms)
    if (!stays_with_owner(scope, *part))
      return (Cause){*part, "the call may change mono data"};
  return (Cause){0};
}

static const Term *without_signs_and_casts(const Term *term) {
  while (term->children.count == 1 && (term->kind == TERM_CAST || term->kind == TERM_OPERATION))
    term = term_child(term, 0);
  return term;
}

static bool may_fuse(const Scope *scope, const Term *store, const Term *value) {
  return scope->program->translation->may_fuse && is_any_word(store->op, "+ -") &&
         !value->constant && term_is_op(value, TERM_OPERATION, "*") &&
         !type_is_integer(value->type);
}

Terms posted_operands(const Scope *scope, const Term *store) {
  Term **value = store->children.items + 1;
  return may_fuse(scope, store, *value) ? (*value)->children : (Terms){value, 1, 1};
}

// Whether the step is one store to a scalar of other VPs, which can be sent to their nodes.
static bool can_post(const Scope *scope, const Step *step) {
  const Term *store = step->ordered && !step->term ? step->fragments.items->term : NULL;
  if (!store || store->kind != TERM_ASSIGN || !type_is_scalar(store->type))
    return false;
  const Term *part = term_child(store, 0), *value = term_child(store, 1);
  if (term_any(part, term_may_store) || term_any(value, term_may_store) ||
      (!may_fuse(scope, store, value) && may_fuse(scope, store, without_signs_and_casts(value))))
    return false;
  for (; term_is_part(part); part = term_child(part, 0))
    if (!type_splits(scope->arena, term_child(part, 0)->type))
      return false;
  return part->kind == TERM_MEMBER && !type_has_plain_pointer(scope->program, part->member->type);
}

// In the order of ID, a VP sees what those before it have stored, on whichever node.
static Cause cause_in_order(const Step *step) {
  VEC_EACH (write, &step->effects.accesses)
    VEC_EACH (read, &step->effects.accesses)
      if (step->ordered && !step->term && write->mode == MODE_WRITE && write->place.member &&
          read->place.member == write->place.member && !read->place.own)
        return (Cause){read->term, "each VP may read what the one before has stored"};
  return (Cause){0};
}

static void find_doubted_callees(Arena *arena, Step *step) {
  VEC_EACH (fragment, &step->fragments) {
    Terms terms = fragment->term ? term_list(arena, fragment->term) : (Terms){0};
    VEC_EACH (term, &terms) {
      const Function *callee = (*term)->kind == TERM_CALL ? (*term)->function : NULL;
      if (callee && callee->kind == FUNCTION_UNSEEN && !callee->only_reads)
        VEC_PUSH(arena, &step->doubted, callee);
    }
  }
}

static void place_sweep(Plan *plan, Step *step) {
  const Scope *scope = &plan->scope;
  if (step->total || (step->posts = can_post(scope, step)))
    return;
  Cause cause = cause_in_order(step);
  VEC_EACH (fragment, &step->fragments)
    cause = cause.term ? cause : cause_to_run_everywhere(scope, fragment->term, &step->effects);
  step->everywhere = cause.term;
  if (!step->everywhere)
    find_doubted_callees(scope->arena, step);
  if (cause.term && !step->term)
    VEC_PUSH(
        scope->arena, &plan->remarks,
        (Remark){REMARK_SERIAL, cause.term->at,
                 arena_format(scope->arena, "every node runs this for all VPs: %s", cause.text)});
}

static bool can_travel_during(const Step *shift, const Step *sweep) {
  if (shift->kind != STEP_SHIFT || !term_is_constant_neighbour(shift->term) ||
      sweep->kind != STEP_SWEEP || sweep->ordered)
    return false;
  VEC_EACH (access, &sweep->effects.accesses)
    if (access->mode != MODE_READ && access->place.member == shift->member)
      return false;
  return !sweep->everywhere && !sweep->calls_unseen;
}

static void remark_on_gathers(Plan *plan, const Step *step) {
  Arena *arena = plan->scope.arena;
  Wants wants = step->everywhere ? (Wants){0} : wants_of(&plan->scope, step);
  VEC_EACH (want, &wants)
    if (want->kind == WANT_ALL)
      VEC_PUSH(arena, &plan->remarks,
               (Remark){REMARK_CUT, want->at,
                        arena_format(arena,
                                     "each node fetches '%s' of all VPs, since which it reads "
                                     "is not known before the sweep",
                                     want->member->name)});
}

void plan_nodes(Plan *plan) {
  const Region *region = plan->region;
  Program *program = plan->scope.program;
  bool gathers = false, carries_pointers = false;
  Steps steps = steps_list(program->arena, &plan->steps);
  VEC_EACH (entry, &steps) {
    Step *step = *entry;
    if (step->kind == STEP_SWEEP)
      place_sweep(plan, step);
    VEC_EACH (access, &step->effects.accesses)
      step->calls_unseen |= access->place.root == ROOT_WORLD && step->kind == STEP_SWEEP;
    if (entry + 1 < steps.items + steps.count && can_travel_during(entry[1], step))
      step->next_shift = entry[1];
    remark_on_gathers(plan, step);
    gathers |= step->everywhere || step->doubted.count || step->kind == STEP_CALL;
    plan->is_whole_if_exposed |= step->calls_unseen && step->ordered;
  }
  VEC_EACH (entry, &region->variables) {
    const Variable *variable = *entry;
    carries_pointers |= variable->stored && type_has_plain_pointer(program, variable->type);
    plan->is_whole |= region->publishes_pointers && variable->per_vp && variable->escapes;
  }
  plan->is_whole |= carries_pointers && gathers;
  plan->is_whole_if_exposed &= carries_pointers;
  if (plan->is_whole)
    VEC_PUSH(program->arena, &plan->remarks,
             (Remark){REMARK_SERIAL, region->body->at,
                      "every node runs all of this for all VPs: plain pointers in its variables "
                      "would have to cross nodes; keep indices instead"});
}
