// The rules that need a term's surroundings: what may be stored, converted, and pointed at.
#include "frontend/dpc/program.h"

#include <string.h>

static bool is_first_child(const Term *term) {
  return term->parent && term_child(term->parent, 0) == term;
}

// Whether the term yields a pointer to the lvalue `*object`.
static bool takes_address(const Term *term, Term **object) {
  const Term *parent = term->parent;
  *object = term_pointed_at(term);
  if (term->kind == TERM_ADDRESS)
    return true;
  if (!*object || !term_is_lvalue(term) || !parent)
    return false;
  bool stays_array = parent->kind == TERM_ADDRESS || parent->constant ||
                     (parent->kind == TERM_INDEX && is_first_child(term)) ||
                     (parent->kind == TERM_ASSIGN && type_is_array(parent->type));
  return !stays_array;
}

// The call that the pointer is an argument of, after casts and arithmetic; NULL if it goes
// elsewhere.
static Term *receiving_call(const Term *pointer) {
  Term *parent = pointer->parent;
  while (parent && type_is_pointer(parent->type) &&
         (parent->kind == TERM_CAST || term_is_op(parent, TERM_OPERATION, "+") ||
          term_is_op(parent, TERM_OPERATION, "-")))
    parent = parent->parent;
  return parent && parent->kind == TERM_CALL ? parent : NULL;
}

// Whether the result of the call may be the pointer that it receives, and is more than tested.
static bool may_hand_back(const Term *call, const Term *pointer) {
  const Term *user = call->parent;
  if (!type_is_pointer(call->type) || call->discarded || !user || !call->function ||
      call->function->kind <= FUNCTION_LIBRARY)
    return false;
  CXType target = type_target(call->type);
  bool is_tested = user->condition == call || user->kind == TERM_AND || user->kind == TERM_OR ||
                   (user->kind == TERM_CHOICE && is_first_child(call)) ||
                   (user->kind == TERM_OPERATION && user->op && is_any_word(user->op, "! == !="));
  return !is_tested && (type_is_void(target) || type_equal(target, type_target(pointer->type)));
}

static void check_address(Program *program, Term *term, Term *object) {
  Term *call = receiving_call(term);
  if (object->kind == TERM_VARIABLE) {
    object->variable->address_taken = true;
    object->variable->escapes |=
        !call || !(type_is_void(call->type) || type_is_real(call->type) || call->discarded);
  } else if (object->kind == TERM_THIS || object->kind == TERM_ID) {
    term_error(program, term, "'this' and 'ID' have no address");
  } else if (object->kind == TERM_MEMBER && !call) {
    term_error(program, term,
               "a pointer to member '%s' can only be passed to a function; "
               "keep a pointer to the VP instead",
               object->member->name);
  } else if (object->kind == TERM_MEMBER && may_hand_back(call, term)) {
    term_error(program, call,
               "this may give back a pointer into member '%s', which is valid only during the "
               "call; copy the member to a variable first",
               object->member->name);
  } else if (object->kind == TERM_MEMBER) {
    object->lent = type_splits(program->arena, object->type);
    VEC_PUSH(program->arena, &call->loans, object);
  }
}

static bool is_in_member(const Term *term) { return term_whole(term)->kind == TERM_MEMBER; }

static void check_array_assignment(Program *program, const Term *term) {
  const Term *target = term_child(term, 0), *value = term_child(term, 1);
  if (!is_in_member(target) && !is_in_member(value))
    term_error(program, term, "only a member array can be assigned whole");
  else if (!type_equal(target->type, value->type) || !term_is_lvalue(value))
    term_error(program, term, "an array can be assigned only from one of the same type");
  else if (!term->discarded)
    term_error(program, term, "the assignment of an array has no value");
}

static void check_assignment(Program *program, const Term *term, Region *region) {
  const Term *target = term_child(term, 0), *whole = term_whole(target);
  if (target->kind == TERM_THIS || target->kind == TERM_ID)
    term_error(program, term, "'this' and 'ID' cannot be assigned");
  else if (type_is_array(target->type))
    check_array_assignment(program, term);
  else if (region && !target->poly && term_child(term, 1)->poly && is_any_word(term->op, "% << >>"))
    term_error(program, term, "'%s=' cannot combine poly values in a mono variable", term->op);
  if (region && !type_is_real(target->type) && !program_domain_behind(program, target->type) &&
      !(whole->kind == TERM_VARIABLE && whole->variable->per_vp))
    region->publishes_pointers = true;
}

static void check_conversion(Program *program, const Term *term, CXType from, CXType to) {
  if (program_domain_behind(program, from) == program_domain_behind(program, to) ||
      term->constant || to.kind == CXType_Bool || type_is_void(to))
    return;
  term_error(program, term, "a pointer to a VP converts to no other type, and from none");
}

static void check_call(Program *program, const Term *term, const Region *region) {
  const Function *function = term->function;
  if (function->kind != FUNCTION_MEMBER || !region)
    return;
  int index = 0;
  VEC_EACH (child, &function->node->children) {
    if ((*child)->kind != CXCursor_ParmDecl || index >= term->children.count)
      continue;
    const Term *argument = term_child(term, index++);
    if (argument->poly && declaration_says(*child, "mono"))
      term_error(program, argument, "a mono parameter cannot take a poly value");
  }
  if (index != term->children.count)
    term_error(program, term, "this member function takes %d arguments", index);
}

static void check_pragmas(Program *program, const Term *body) {
  for (int index = body->first; index <= body->last; index++) {
    const Token *token = &program->tokens->items[index];
    if (token->kind == TOKEN_PRAGMA && !strstr(token->text, "loop_hint")) {
      translation_error(program->translation, index,
                        "this pragma cannot stand in parallel code; put it before the function");
      return;
    }
  }
}

static bool names_a_vp(const Program *program, const Term *term) {
  const Term *parent = term->parent;
  return !program_domain(program, term->type) || term_is_statement(term) ||
         (parent && (parent->kind == TERM_MEMBER || parent->kind == TERM_ADDRESS));
}

void program_check(Program *program, Term *term, Region *region) {
  Term *object;
  if (term->kind == TERM_BLOCK)
    region = term->region;
  if (region && term == region->body)
    check_pragmas(program, term);
  if (!names_a_vp(program, term))
    term_error(program, term, "a VP is not a value; use its members, or a pointer to it");
  else if (!term_is_statement(term) && takes_address(term, &object))
    check_address(program, term, object);
  if (term->parent && term->parent->kind == TERM_MACHINE && term_is_lvalue(term) &&
      (object = term_whole(term))->kind == TERM_VARIABLE)
    object->variable->address_taken = object->variable->escapes = true;
  if (term->kind == TERM_ASSIGN)
    check_assignment(program, term, region);
  else if (term->kind == TERM_CAST)
    check_conversion(program, VEC_LAST(&term->children), VEC_LAST(&term->children)->type,
                     term->type);
  else if (term->kind == TERM_CALL && term->function)
    check_call(program, term, region);
  if (!term_is_statement(term))
    check_conversion(program, term, term->type, term->used_as);
  VEC_EACH (child, &term->children)
    program_check(program, *child, region);
}
