// What calls do: a summary of each visible function, seen through the arguments of each call.
#include "frontend/dpc/effects.h"

#include <string.h>

// Functions that each call the next one twice would double in size at each level.
enum { MOST_INLINED_TERMS = 20000 };

bool function_runs_alone(const Function *function) {
  return function->summary && !function->summary->effects.cause.term;
}

bool function_is_inlined(const Function *function) {
  return function->alone && function_runs_alone(function) && !function->recursive &&
         function->summary->terms <= MOST_INLINED_TERMS;
}

static long count_terms(const Term *term) {
  const Function *callee = term->function;
  long count = callee && function_is_inlined(callee) ? callee->summary->terms : 1;
  VEC_EACH (child, &term->children)
    count += count_terms(*child);
  return count;
}

static bool uses_coordinates(const Term *term) {
  return term->kind == TERM_COORDINATE || term_is_op(term, TERM_NEIGHBOUR, "grid") ||
         (term->kind == TERM_CALL && term->function && term->function->summary &&
          term->function->summary->uses_coordinates);
}

static int summary_size(const Summary *summary) {
  return summary->effects.accesses.count + summary->effects.renamed.count +
         (summary->effects.cause.term != NULL) + summary->uses_coordinates;
}

static bool summarize_within(const Scope *scope, Term *body);

// Gives whether any summary grew.
static bool summarize(Program *program, Function *function) {
  if (!function->summary)
    function->summary = ARENA_NEW(program->arena, Summary);
  Summary *summary = function->summary;
  function->recursive |= summary->in_progress;
  if (summary->epoch == program->epoch)
    return false;
  summary->epoch = program->epoch;
  Scope scope = {program, program->arena, function->alone, true};
  Term *body = function->alone ? function->alone->body : function->body;
  summary->in_progress = true;
  bool grew = summarize_within(&scope, body);
  summary->in_progress = false;
  int size = summary_size(summary);
  Effects effects = effects_of(&scope, body);
  if (function->alone && (function->mono_result || program->lockstep))
    effects.cause = (Cause){body, "all VPs call it together"};
  effects_merge(&scope, &summary->effects, &effects);
  summary->uses_coordinates = term_any(body, uses_coordinates);
  summary->weight = term_weight(body);
  summary->terms = count_terms(body);
  return grew || summary_size(summary) > size;
}

static bool summarize_within(const Scope *scope, Term *body) {
  bool grew = false;
  Terms terms = term_list(scope->arena, body);
  VEC_EACH (term, &terms) {
    Function *function = (*term)->function;
    if ((*term)->kind == TERM_BLOCK && !scope->program->translation->failed)
      term_error(scope->program, *term, "this block is reached from parallel code");
    if (!function)
      continue;
    function->reached = true;
    if (function->body || function->alone)
      grew |= summarize(scope->program, function);
  }
  return grew;
}

// A recursive function sees its own summary so far, so this repeats until none grows.
void summarize_calls(const Scope *scope, Term *body) {
  do
    scope->program->epoch++;
  while (summarize_within(scope, body));
}

static void add_call_access(const Scope *scope, Effects *effects, const Term *call, Place place,
                            Mode mode) {
  effects_add(scope, effects, (Access){place, mode, call, .independent = call->independent});
}

static void add_library_argument(const Scope *scope, Effects *effects, const Term *call,
                                 int index) {
  const Term *argument = term_child(call, index);
  CXType type = argument->used_as;
  if (!type_is_pointer(type) && !type_is_array(type))
    return;
  CXType target = type_target(type);
  bool only_target =
      call->function->kind == FUNCTION_STATELESS && type_is_real(target) && type_size(target) > 1;
  Place place = place_behind(scope, argument, only_target);
  add_call_access(scope, effects, call, place, MODE_READ);
  if (!clang_isConstQualifiedType(target) &&
      !(index >= clang_getNumArgTypes(call->function->type) &&
        strstr(call->function->name, "printf")))
    add_call_access(scope, effects, call, place, MODE_WRITE);
}

static void add_summary(const Scope *scope, Effects *effects, const Term *call) {
  const Function *function = call->function;
  VEC_EACH (known, &function->summary->effects.accesses) {
    Access access = *known;
    const Variable *root = access.place.root == ROOT_POINTER ? access.place.variable : NULL;
    int parameter = root ? root->parameter : 0;
    if (parameter > call->children.count) {
      access.place = (Place){.root = ROOT_UNKNOWN};
    } else if (parameter) {
      const Term *argument = term_child(call, parameter - 1);
      bool only_target = access.place.at_target &&
                         (type_is_pointer(argument->type) || type_is_array(argument->type)) &&
                         type_equal(type_target(argument->type), type_target(root->type));
      access.place = place_behind(scope, argument, only_target);
      access.place.type = known->place.type;
      access.callee = FUNCTION_UNSEEN;
    } else if (access.callee != FUNCTION_VISIBLE) {
      access.callee = function->kind;
    }
    access.place.by_name = false;
    access.term = call;
    access.independent |= call->independent;
    effects_add(scope, effects, access);
  }
  VEC_EACH (member, &function->summary->effects.renamed)
    VEC_ADD(scope->arena, &effects->renamed, *member);
}

static bool meets_itself(const Scope *scope, const Effects *effects) {
  VEC_EACH (a, &effects->accesses)
    VEC_EACH (b, &effects->accesses)
      if (accesses_meet(scope, a, b))
        return true;
  return false;
}

// The summary was made without knowing that the function's pointers lead to members.
static bool meets_through_loans(const Scope *scope, const Term *call, const Effects *effects) {
  VEC_EACH (a, &effects->accesses)
    VEC_EACH (b, &effects->accesses)
      if (call->loans.count && a->callee == FUNCTION_UNSEEN && accesses_meet(scope, a, b))
        return true;
  return false;
}

Effects effects_of_callee(const Scope *scope, const Term *call) {
  const Function *function = call->function;
  FunctionKind kind = function ? function->kind : FUNCTION_UNSEEN;
  Effects effects = {0};
  if (kind == FUNCTION_UNSEEN || (kind == FUNCTION_MEMBER && !function_runs_alone(function)))
    add_call_access(scope, &effects, call, (Place){.root = ROOT_WORLD},
                    function && function->only_reads ? MODE_READ : MODE_WRITE);
  else if (kind >= FUNCTION_VISIBLE)
    add_summary(scope, &effects, call);
  else if (kind != FUNCTION_MATH)
    for (int index = 0; index < call->children.count; index++)
      add_library_argument(scope, &effects, call, index);
  // A loan is copied whole, and the callee may lose track of the pointer.
  VEC_EACH (loan, &call->loans) {
    add_call_access(scope, &effects, call, place_of(scope, *loan), MODE_READ);
    if (call_may_write_through(scope, call, *loan))
      add_call_access(scope, &effects, call, place_of(scope, *loan), MODE_WRITE);
  }
  if (kind == FUNCTION_LIBRARY)
    add_call_access(scope, &effects, call, (Place){.root = ROOT_LIBRARY}, MODE_WRITE);
  if (!scope->region)
    return effects;
  const char *name = function ? function->name : "the function";
  if (kind == FUNCTION_MEMBER) {
    if (!function_runs_alone(function) || meets_through_loans(scope, call, &effects))
      effects.cause = (Cause){call, "VPs may meet in this member function"};
  } else if (!call->independent && meets_itself(scope, &effects)) {
    effects.cause =
        (Cause){call, arena_format(scope->arena, "%s may store what another VP's call uses", name)};
  }
  return effects;
}

bool call_may_write_through(const Scope *scope, const Term *call, const Term *part_of_argument) {
  int index = 0;
  while (!term_contains(term_child(call, index), part_of_argument))
    index++;
  const Function *function = call->function;
  if (!function || !function->summary) {
    Effects effects = {0};
    CXType type = term_child(call, index)->used_as;
    if (!function || function->kind >= FUNCTION_VISIBLE || function->kind == FUNCTION_UNSEEN)
      return !clang_isConstQualifiedType(type_target(type));
    add_library_argument(scope, &effects, call, index);
    return effects.accesses.count > 1;
  }
  VEC_EACH (access, &function->summary->effects.accesses) {
    const Place *place = &access->place;
    if (access->mode != MODE_READ &&
        (place->root >= ROOT_UNKNOWN ||
         (place->root == ROOT_POINTER && place->variable->parameter == index + 1)))
      return true;
  }
  return false;
}
