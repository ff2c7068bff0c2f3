// Tells how the stores of all VPs reach their targets.
#include "frontend/dpc/effects.h"

#include "frontend/dpc/uniform.h"

static bool combines_by_tree(const Term *store) {
  CXType target = store->type, value = term_child(store, 1)->used_as;
  if (type_is_pointer(target) || !type_is_scalar(target) || is_any_word(store->op, "/ % << >>"))
    return false;
  if (target.kind == CXType_Bool)
    return is_any_word(store->op, "& |") && type_is_integer(value);
  return type_is_integer(target) == type_is_integer(value);
}

static bool has_shared_address(const Term *lvalue) {
  VEC_EACH (child, &lvalue->children)
    if (!term_is_shared(*child))
      return false;
  return true;
}

StoreKind store_kind(const Scope *scope, const Term *store) {
  const Term *target = term_child(store, 0), *whole = term_whole(target);
  if (whole->kind == TERM_VARIABLE && whole->variable->per_vp)
    return whole->variable->lifted ? STORE_ONCE : STORE_PARALLEL;
  if (!target->poly && !term_child(store, 1)->poly)
    return STORE_ONCE;
  if (!target->poly)
    return !store->op[0] ? STORE_LAST : combines_by_tree(store) ? STORE_TREE : STORE_ORDERED;
  Place place = place_of(scope, target);
  bool may_cross_nodes = scope->program->spreads && place.member && !place.own;
  if (place.root == ROOT_PRIVATE || ((place.key || store->independent) && !may_cross_nodes))
    return STORE_PARALLEL;
  return !store->op[0] && has_shared_address(target) ? STORE_LAST : STORE_ORDERED;
}

bool store_is_deferred(const Scope *scope, const Term *store) {
  const Term *part = term_child(store, 0);
  while (
      (part->kind == TERM_FIELD || (part->kind == TERM_INDEX && term_child(part, 1)->constant)) &&
      !type_is_pointer(term_child(part, 0)->type))
    part = term_child(part, 0);
  return part->kind == TERM_VARIABLE && store->discarded && !scope->summarizing &&
         !scope->program->lockstep && store_kind(scope, store) == STORE_TREE;
}
