// Follows an lvalue or pointer back to its root, gathering the subscripts on the way.
#include "frontend/dpc/place.h"

#include "frontend/dpc/uniform.h"

#include <string.h>

typedef struct Level {
  Subscript subscript;
  const char *label; // the way here, without subscripts
} Level;

typedef struct Path {
  Place place;
  bool keyed; // it starts at the same address on all VPs, and its levels can be trusted
  Key key;
  const char *label;
  VEC(Level) levels; // a pointer moves along the last
} Path;

// The pointer variables whose origin is being looked for.
typedef struct Trail {
  const Variable *variable;
  const struct Trail *previous;
  int length;
} Trail;

enum { LONGEST_TRAIL = 4 };

static Path path_of_pointer(const Scope *scope, const Term *term, const Trail *trail);

static Path path_at(Root root, Variable *variable, bool keyed) {
  return (Path){{.root = root, .variable = variable}, keyed, {"", true, 0}, "", {0}};
}

static Path open_level(const Scope *scope, Path path) {
  path.label = arena_format(scope->arena, "%s[]", path.label);
  VEC_PUSH(scope->arena, &path.levels, (Level){{0}, path.label});
  return path;
}

static Path moved(const Scope *scope, Path path, const Term *distance, bool negative) {
  long long value;
  if (term_is_integer(distance, &value) && value == 0)
    return path;
  if (path.levels.count)
    VEC_PUSH(scope->arena, &VEC_LAST(&path.levels).subscript, (Addend){distance, negative});
  path.place.at_target &= path.levels.count > 1;
  return path;
}

static Path unkeyed(Path path) {
  path.keyed = path.place.at_target = false;
  return path;
}

static void finish_key(const Scope *scope, Path *path) {
  if (!path->keyed || !scope->region || path->place.root == ROOT_PRIVATE)
    return;
  VEC_EACH (level, &path->levels)
    key_add_subscript(scope, &path->key, &level->subscript, level->label);
  if (path->key.coordinates == (1U << scope->region->domain->rank) - 1) {
    path->place.key = path->key.text;
    path->place.steady = path->key.steady;
  }
}

const Term *member_vp(const Term *member) {
  const Term *written = term_child(member, 0), *vp = term_resolved(written);
  if (vp->kind == TERM_THIS)
    return vp;
  // What a variable was computed from may have changed since, but not a constant offset.
  vp = term_is_constant_neighbour(vp) ? vp : written;
  return vp->kind == TERM_ADDRESS ? term_child(vp, 0) : vp;
}

bool member_is_own(const Region *region, const Term *member) {
  const Term *vp = member_vp(member);
  if (vp->kind != TERM_VP || !region || vp->domain != region->domain)
    return vp->kind == TERM_THIS;
  for (int dimension = 0; dimension < vp->children.count; dimension++) {
    const Term *index = term_resolved(term_child(vp, dimension));
    if (index->kind == TERM_ID ? vp->children.count > 1
                               : index->kind != TERM_COORDINATE || index->value != dimension)
      return false;
  }
  return true;
}

static bool is_fixed_distance(const Term *vp) {
  bool from_this = (term_is_op(vp, TERM_OPERATION, "+") || term_is_op(vp, TERM_OPERATION, "-")) &&
                   term_child(vp, 0)->kind == TERM_THIS;
  for (int index = from_this; index < vp->children.count; index++)
    if (!term_is_shared(term_child(vp, index)))
      return false;
  return from_this || vp->kind == TERM_NEIGHBOUR;
}

static Path path_of_member(const Scope *scope, const Term *member) {
  const Term *vp = member_vp(member);
  Path path = path_at(ROOT_MEMBER, NULL, vp->kind == TERM_VP);
  if (member_is_own(scope->region, member)) {
    path.place = (Place){.root = ROOT_MEMBER, .key = "own", .steady = true, .own = true};
  } else if (is_fixed_distance(vp)) {
    path.place.key = term_key(scope->arena, vp);
    path.place.steady = term_is_steady(scope, vp);
  } else if (path.keyed) {
    VEC_EACH (index, &vp->children)
      path = moved(scope, open_level(scope, path), *index, false);
    finish_key(scope, &path);
  }
  path.place.member = member->member;
  path.place.vp = vp;
  return unkeyed(path);
}

static Path path_of_variable(const Scope *scope, Variable *variable) {
  if (scope->region ? !variable->per_vp || variable->lifted : !variable->automatic)
    return path_at(ROOT_OBJECT, variable, true);
  if (!scope->region || !variable->escapes || !scope->region->publishes_pointers)
    return path_at(ROOT_PRIVATE, variable, false);
  Path path = path_at(ROOT_OBJECT, variable, false);
  path.place.key = "own";
  path.place.steady = true;
  return path;
}

static Path path_of_lvalue(const Scope *scope, const Term *term, const Trail *trail) {
  const Term *base = term->children.count ? term_child(term, 0) : NULL;
  Path path;
  switch (term->kind) {
  case TERM_VARIABLE:
    path = path_of_variable(scope, term->variable);
    path.place.by_name = true;
    return path;
  case TERM_MEMBER:
    return path_of_member(scope, term);
  case TERM_FIELD:
    path = (type_is_pointer(base->type) || type_is_array(base->type)
                ? path_of_pointer
                : path_of_lvalue)(scope, base, trail);
    path.label = arena_format(scope->arena, "%s.%s", path.label, term->op);
    return path;
  case TERM_INDEX:
    if (term_is_part(term) && !type_is_array(base->type))
      return path_of_lvalue(scope, base, trail);
    return moved(scope, path_of_pointer(scope, base, trail), term_child(term, 1), false);
  case TERM_DEREFERENCE:
    return path_of_pointer(scope, base, trail);
  default:
    return path_at(ROOT_PRIVATE, NULL, false);
  }
}

static bool is_allocation(const Term *term) {
  while (term->kind == TERM_CAST)
    term = VEC_LAST(&term->children);
  return term->kind == TERM_CALL && term->function && term->function->kind == FUNCTION_LIBRARY &&
         is_any_word(term->function->name, "malloc calloc aligned_alloc");
}

// Whether nothing reaches what the variable points at, but pointers made from it.
static bool is_exclusive(const Variable *variable) {
  bool is_fresh = variable->automatic && !variable->address_taken && !variable->parameter;
  VEC_EACH (store, &variable->stores)
    is_fresh &= is_allocation(VEC_LAST(&(*store)->children));
  return !variable->per_vp && (variable->restricted || is_fresh);
}

// Gives false if the two have different roots. No root is as good as any.
static bool merge_roots(Place *root, Place other) {
  if (root->root == ROOT_PRIVATE && !root->variable)
    *root = (Place){.root = other.root, .member = other.member, .variable = other.variable};
  return (other.root == ROOT_PRIVATE && !other.variable) ||
         (root->root == other.root &&
          (root->root == ROOT_PRIVATE || root->variable == other.variable));
}

// What every value of a pointer variable points into.
static Place origin_of(const Scope *scope, Variable *variable, const Trail *trail) {
  Place itself = {.root = ROOT_POINTER, .variable = variable}, origin = {0};
  for (const Trail *step = trail; step; step = step->previous)
    if (step->variable == variable)
      return origin;
  bool is_local = scope->region ? variable->per_vp : variable->automatic;
  Place unknown = is_local ? (Place){.root = ROOT_UNKNOWN} : itself;
  if (!is_local && is_exclusive(variable))
    return itself;
  Trail longer = {variable, trail, trail ? trail->length + 1 : 1};
  if (!variable->automatic || variable->address_taken || !variable->node ||
      longer.length > LONGEST_TRAIL)
    return unknown;
  if (variable->parameter)
    origin = itself;
  VEC_EACH (store, &variable->stores)
    if (((*store)->kind == TERM_DEFINITION || !(*store)->op[0]) &&
        !merge_roots(&origin, path_of_pointer(scope, VEC_LAST(&(*store)->children), &longer).place))
      return unknown;
  return origin.root == ROOT_UNKNOWN ? unknown : origin;
}

static Path starting_at(const Scope *scope, Place origin, const Term *pointer) {
  Path path = path_at(origin.root, origin.variable, scope->region && term_is_shared(pointer));
  if (path.keyed)
    key_add_term(scope, &path.key, pointer);
  return open_level(scope, path);
}

static Path path_of_pointer_variable(const Scope *scope, const Term *term, const Trail *trail) {
  Variable *variable = term->variable;
  const Term *value = variable->per_vp ? variable_value(variable) : NULL;
  if (value && (type_is_pointer(value->type) || type_is_array(value->type)) &&
      type_size(type_target(value->type)) == type_size(type_target(term->type))) {
    Path path = path_of_pointer(scope, value, trail);
    if (!term_is_steady(scope, value))
      key_add_term(scope, &path.key, term);
    return path;
  }
  Place origin =
      value ? path_of_pointer(scope, value, trail).place : origin_of(scope, variable, trail);
  Path path = starting_at(scope, origin, term);
  path.place.at_target = origin.variable == variable && !variable->stores.count;
  return path;
}

static Path path_of_pointer(const Scope *scope, const Term *term, const Trail *trail) {
  if (type_is_array(term->type))
    return open_level(scope, path_of_lvalue(scope, term, trail));
  if (!type_is_pointer(term->type))
    return path_at(term->constant && !term->value ? ROOT_PRIVATE : ROOT_UNKNOWN, NULL, false);
  const Term *first = term->children.count ? term_child(term, 0) : NULL;
  Path path;
  switch (term->kind) {
  case TERM_VARIABLE:
    return path_of_pointer_variable(scope, term, trail);
  case TERM_ADDRESS:
    path = path_of_lvalue(scope, first, trail);
    path.place.by_name = false;
    return first->kind == TERM_INDEX || first->kind == TERM_DEREFERENCE ? path
                                                                        : open_level(scope, path);
  case TERM_CAST:
    first = VEC_LAST(&term->children);
    path = path_of_pointer(scope, first, trail);
    return path.keyed && type_size(type_target(first->type)) == type_size(type_target(term->type))
               ? path
               : unkeyed(path);
  case TERM_ASSIGN:
    return unkeyed(path_of_pointer(scope, first, trail));
  default:
    if (term_is_op(term, TERM_OPERATION, "+") || term_is_op(term, TERM_OPERATION, "-")) {
      int side = type_is_integer(first->type);
      return moved(scope, path_of_pointer(scope, term_child(term, side), trail),
                   term_child(term, !side), term->op[0] == '-');
    }
    return starting_at(scope, (Place){.root = ROOT_UNKNOWN}, term);
  }
}

Place place_of(const Scope *scope, const Term *lvalue) {
  Path path = path_of_lvalue(scope, lvalue, NULL);
  finish_key(scope, &path);
  path.place.by_name = term_whole(lvalue)->kind == TERM_VARIABLE;
  // A field may belong to a union, through which any type reads any other.
  if (lvalue->kind != TERM_FIELD)
    path.place.type = lvalue->type;
  return path.place;
}

Place place_behind(const Scope *scope, const Term *pointer, bool only_target) {
  Path path = path_of_pointer(scope, pointer, NULL);
  if (!only_target && path.levels.count)
    path.levels.count--;
  finish_key(scope, &path);
  path.place.by_name = false;
  path.place.at_target &= only_target;
  return path.place;
}

static bool pointers_may_reach(const Variable *object) {
  return (object->address_taken || object->external) && !clang_isConstQualifiedType(object->type);
}

static bool is_unrelated(const Variable *exclusive, const Variable *other) {
  return is_exclusive(exclusive) &&
         (is_exclusive(other) ||
          (other->parameter && !other->stores.count && !other->address_taken));
}

// `a` has the earlier kind of root.
static bool roots_may_overlap(const Place *a, const Place *b) {
  if (a->root == ROOT_MEMBER)
    return a->member == b->member || b->root == ROOT_WORLD;
  if (a->root == b->root && a->variable == b->variable)
    return true;
  if (b->root == ROOT_WORLD)
    return a->root != ROOT_OBJECT || !a->variable->automatic || pointers_may_reach(a->variable);
  if (b->root == ROOT_LIBRARY)
    return a->root == ROOT_UNKNOWN || (a->root == ROOT_OBJECT && a->variable->from_system);
  if (a->root == ROOT_OBJECT)
    return b->root != ROOT_OBJECT && pointers_may_reach(a->variable) &&
           !(b->root == ROOT_POINTER &&
             (is_exclusive(b->variable) || (a->variable->per_vp && !b->variable->per_vp)));
  return b->root == ROOT_UNKNOWN ||
         !(is_unrelated(a->variable, b->variable) || is_unrelated(b->variable, a->variable));
}

bool places_may_overlap(const Scope *scope, const Place *a, const Place *b) {
  if (a->root > b->root)
    return places_may_overlap(scope, b, a);
  bool same_root = a->root == b->root && a->variable == b->variable && a->root != ROOT_UNKNOWN;
  if (!same_root && scope->program->translation->strict_aliasing &&
      types_are_distinct(a->type, b->type))
    return false;
  return a->root != ROOT_PRIVATE && roots_may_overlap(a, b);
}
