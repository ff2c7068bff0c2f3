// A variable whose type has run-time sizes, such as `double work[n]` or `double (*rows)[n]`, cannot
// be declared again in each sweep. It becomes a plain pointer, which every mention casts to the
// type with the sizes that the declaration saw. Arrays lie one VP after another in a room of their
// own.
#include "frontend/dpc/planner.h"

// The type's text with $0, $1… for its sizes, which it counts; NULL if it has no name.
static const char *type_pattern(Planner *planner, CXType type, int *sizes) {
  if (!type_is_variably_modified(type))
    return type_spelling(&planner->program->tree, type);
  const char *suffix =
      type_is_array(type) ? arena_format(planner->arena, "[$%d]", (*sizes)++) : "*";
  const char *inner = type_pattern(planner, type_target(type), sizes);
  return inner ? arena_format(planner->arena, "__typeof__(%s %s)", inner, suffix) : NULL;
}

static void add_sizes(Planner *planner, Term *term, const Terms *sizes) {
  VEC_EACH (size, sizes) {
    VEC_PUSH(planner->arena, &term->children, term_copy(planner->arena, *size));
    VEC_LAST(&term->children)->parent = term;
  }
}

static Term *resizing(Planner *planner, Variable *room, Term *bytes) {
  const char *pattern =
      arena_format(planner->arena, "__dpc_resize_room(__dpc_crew, &%s%s.head, $0, $1)",
                   program_domain_prefix(planner->program), planner->plan->region->domain->name);
  return planner_store(planner, room,
                       planner_pattern(planner, bytes, room->type, pattern,
                                       planner_mention(planner, bytes, room), bytes));
}

static Term *place_in_room(Planner *planner, const Term *at, const char *type, const Terms *sizes) {
  CXType number = planner->program->long_type;
  Term *bytes = planner_pattern(planner, at, number,
                                arena_format(planner->arena, "(long)sizeof(%s)", type), NULL, NULL);
  add_sizes(planner, bytes, sizes);
  Term *most = planner_reduce(planner, ">?", number, bytes);
  Variable *room = planner_temporary(planner, planner->program->address_type, true);
  VEC_PUSH(planner->arena, &planner->rooms, room);
  planner_add_step(planner, STEP_MONO, resizing(planner, room, term_copy(planner->arena, most)));
  return planner_pattern(
      planner, at, room->type, "$0 + $1", planner_mention(planner, at, room),
      planner_pattern(planner, at, number, "$0 * $1", most, planner_id(planner, at)));
}

static bool can_become_pointer(const Term *definition, const Terms *sizes) {
  const Variable *variable = definition->variable;
  VEC_EACH (size, sizes)
    if (variable->uniform && !term_is_uniform(*size))
      return false;
  return variable->per_vp && !(type_is_array(variable->type) && definition->children.count);
}

// The expressions that follow the variable's name in its declarator.
static Terms sizes_of(Arena *arena, const Term *definition) {
  Terms sizes = {0};
  VEC_EACH (part, &definition->parent->children)
    if ((*part)->kind != TERM_DEFINITION && definition->at < (*part)->first &&
        (*part)->last < definition->first)
      VEC_PUSH(arena, &sizes, *part);
  return sizes;
}

Term *plan_variable_length(Planner *planner, Term *definition) {
  Variable *variable = definition->variable;
  if (!type_is_variably_modified(variable->type))
    return NULL;
  const Terms all_sizes = sizes_of(planner->arena, definition), *sizes = &all_sizes;
  int count = 0;
  const char *type = type_pattern(planner, variable->type, &count);
  if (!type || count > sizes->count || !can_become_pointer(definition, sizes))
    return NULL;
  VEC_EACH (size, sizes) {
    plan_expression(planner, *size);
    if (!(*size)->constant)
      planner_hold(planner, *size);
  }
  VEC_EACH (reference, &variable->references) {
    (*reference)->pattern = arena_format(planner->arena, "%s *", type);
    add_sizes(planner, *reference, sizes);
  }
  bool is_array = type_is_array(variable->type);
  variable->type = planner->program->address_type;
  if (is_array)
    return place_in_room(planner, definition, type, sizes);
  Term *value = definition->children.count ? term_child(definition, 0) : NULL;
  return planner_pattern(planner, definition, variable->type, value ? "(char *)$0" : "(char *)0",
                         value, NULL);
}

void plan_release_of_rooms(Planner *planner) {
  const Term *body = planner->plan->region->body;
  VEC_EACH (room, &planner->rooms) {
    Term *none = planner_pattern(planner, body, planner->program->long_type, "0", NULL, NULL);
    planner_add_step(planner, STEP_MONO, resizing(planner, *room, none));
  }
}
