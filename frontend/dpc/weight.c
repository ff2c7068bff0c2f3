// Estimates the operations that one VP spends on a term.
#include "frontend/dpc/effects.h"

#include "frontend/dpc/uniform.h"

#include <sys/param.h>

enum { LIGHT_WEIGHT = 16, CALL_WEIGHT = 30, ASSUMED_ROUNDS = 64, MOST_WEIGHT = 1 << 30 };

static const Term *bound_of(const Term *loop) {
  const Term *condition = loop->condition;
  bool is_bounded = condition && condition->children.count == 2 && condition->op &&
                    is_any_word(condition->op, "< <=");
  return is_bounded ? term_child(condition, 1) : NULL;
}

static long rounds_of(const Term *loop) {
  long long bound;
  return bound_of(loop) && term_is_integer(bound_of(loop), &bound) && bound > 0 &&
                 bound < MOST_WEIGHT
             ? (long)bound
             : ASSUMED_ROUNDS;
}

// A parameter always has a value, so the block can read it even if it never reaches the loop.
static bool is_known_at_entry(const Region *region, const Term *bound) {
  const Variable *variable = bound && bound->kind == TERM_VARIABLE ? bound->variable : NULL;
  if (!region || !variable || variable->region || !variable->node ||
      !type_is_integer(variable->type) || clang_isVolatileQualifiedType(variable->type))
    return false;
  bool has_value = variable->parameter || !variable->automatic;
  VEC_EACH (store, &variable->stores) {
    if (term_contains(region->body, *store))
      return false;
    has_value |= (*store)->kind == TERM_DEFINITION;
  }
  return has_value;
}

// Only one of them runs, unless VPs differ.
static long alternatives_of(const Term *term) {
  long cases = 0;
  if (term->kind == TERM_SWITCH && term_is_uniform(term->condition))
    VEC_EACH (statement, &term->body->children)
      cases += (*statement)->kind == TERM_CASE;
  return MAX(cases, 1);
}

static long own_weight(const Term *term) {
  long weight = term->kind != TERM_VARIABLE && !term_is_statement(term);
  if (term->kind == TERM_CALL && term->function && term->function->summary)
    return weight + term->function->summary->weight;
  bool is_call = term->kind == TERM_CALL && !(term->function && term->function->one_instruction);
  return is_call || term->kind == TERM_RANDOM ? weight + CALL_WEIGHT : weight;
}

const char *weight_text(Arena *arena, Weight weight) {
  return arena_format(arena, "(%ld.0%s)", weight.fixed, weight.more ? weight.more : "");
}

void weight_add(Arena *arena, Weight *sum, Weight part, long factor) {
  sum->fixed = MIN(sum->fixed + part.fixed * factor, MOST_WEIGHT);
  if (part.more)
    sum->more =
        arena_format(arena, "%s + %ld * (0%s)", sum->more ? sum->more : "", factor, part.more);
}

Weight term_weight_in(Arena *arena, const Region *region, const Term *term) {
  if (term->constant || term->kind == TERM_THIS || term->kind == TERM_NEIGHBOUR)
    return (Weight){0};
  Weight once = {.fixed = own_weight(term)}, all = {0};
  VEC_EACH (child, &term->children)
    weight_add(arena, &once, term_weight_in(arena, region, *child), 1);
  once.fixed /= alternatives_of(term);
  if (term->kind != TERM_LOOP)
    return once;
  if (is_known_at_entry(region, bound_of(term)))
    all.more = arena_format(arena, " + (double)%s * %s", bound_of(term)->variable->name,
                            weight_text(arena, once));
  else
    weight_add(arena, &all, once, rounds_of(term));
  return all;
}

long term_weight(const Term *term) { return term_weight_in(NULL, NULL, term).fixed; }

bool term_is_light(const Term *term) { return term_weight(term) <= LIGHT_WEIGHT; }
