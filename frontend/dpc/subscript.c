// Whether a subscript tells VPs apart. `ID + n`, `2 * ID` and `ID * n + j` (0 <= j < n) do, and
// `dpc_index(0)` tells rows apart.
#include "frontend/dpc/place.h"

#include "frontend/dpc/uniform.h"

#include <stdlib.h>
#include <string.h>

static bool variable_is_steady(const Scope *scope, const Variable *variable) {
  if (variable->region)
    return variable_value(variable) && term_is_steady(scope, variable_value(variable));
  return !variable_is_stored_within(variable, scope->region->body);
}

bool term_is_steady(const Scope *scope, const Term *term) {
  if (term->constant)
    return true;
  if (term->kind == TERM_VARIABLE)
    return variable_is_steady(scope, term->variable);
  if (term_is_lvalue(term) || term->kind == TERM_ASSIGN || term->kind >= TERM_CALL)
    return false;
  VEC_EACH (child, &term->children)
    if (!term_is_steady(scope, *child))
      return false;
  return true;
}

static void append(const Scope *scope, Key *key, const char *text) {
  key->text = arena_format(scope->arena, "%s %s", key->text, text);
}

void key_add_term(const Scope *scope, Key *key, const Term *term) {
  append(scope, key, term_key(scope->arena, term));
  key->steady &= term_is_steady(scope, term);
}

static bool is_arithmetic(const Term *term, const char *op) {
  return term_is_op(term, TERM_OPERATION, op) && term->children.count == 2 &&
         type_is_integer(term->type) && (type_is_signed(term->type) || type_size(term->type) >= 8);
}

// What a variable was computed from may have changed since, so then it joins the key itself.
static const Term *resolve(const Scope *scope, Key *key, const Term *term) {
  const Term *value = term_resolved(term);
  const Term *uncast = term;
  while (uncast != value && uncast->kind == TERM_CAST)
    uncast = term_child(uncast, 0);
  if (uncast != value && !term_is_steady(scope, value))
    key_add_term(scope, key, uncast);
  return value;
}

static void flatten(const Scope *scope, Key *key, Addend addend, Subscript *sum) {
  const Term *term = addend.term;
  if (!term_is_shared(term))
    term = resolve(scope, key, term);
  if (!term_is_shared(term) && (is_arithmetic(term, "+") || is_arithmetic(term, "-"))) {
    flatten(scope, key, (Addend){term_child(term, 0), addend.negative}, sum);
    flatten(scope, key, (Addend){term_child(term, 1), addend.negative != (term->op[0] == '-')},
            sum);
  } else {
    VEC_PUSH(scope->arena, sum, (Addend){term, addend.negative});
  }
}

bool counter_at(const Term *reference, Counting *counting) {
  const Variable *counter = reference->variable;
  const Term *loop = counter->scope;
  if (!loop || loop->kind != TERM_LOOP || !loop->condition || !loop->step ||
      counter->stores.count != 2 || counter->address_taken || type_size(counter->type) < 4 ||
      reference->at < loop->body->first)
    return false;
  const Term *start = counter->stores.items[0], *step = counter->stores.items[1];
  const Term *test = loop->condition;
  bool counts_up = term_is_op(step, TERM_ASSIGN, "+");
  long long increment;
  if (start->at > test->first || step != loop->step || !start->children.count ||
      !(counts_up || term_is_op(step, TERM_ASSIGN, "-")) ||
      !term_is_integer(term_child(step, 1), &increment) || increment <= 0 ||
      test->kind != TERM_OPERATION || !test->op ||
      !is_any_word(test->op, counts_up ? "< <=" : "> >=") ||
      term_child(test, 0)->variable != counter)
    return false;
  *counting = (Counting){VEC_LAST(&start->children), term_child(test, 1), test->op};
  return true;
}

// The `n` of the loop `for (j = 0; j < n; j++)` whose body the reference to j stands in.
static const Term *counter_bound(const Term *reference) {
  Counting counting;
  long long first;
  return counter_at(reference, &counting) && strcmp(counting.test, "<") == 0 &&
                 term_is_integer(counting.start, &first) && first >= 0
             ? counting.bound
             : NULL;
}

// Whether 0 <= term < limit.
static bool is_below(const Scope *scope, const Term *term, const Term *limit) {
  const Domain *domain = scope->region->domain;
  long long value, most = 0;
  bool limit_is_known = term_is_integer(limit, &most);
  if (term_is_integer(term, &value))
    return limit_is_known && 0 <= value && value < most;
  if (term->kind == TERM_ID || term->kind == TERM_COORDINATE) {
    long long dimension = term->kind == TERM_ID || domain->rank == 1 ? -1 : term->value;
    const Term *extent = term_resolved(limit);
    if (extent->kind == TERM_EXTENT && extent->domain == domain)
      return extent->value == dimension || extent->value < 0 || domain->rank == 1;
    return limit_is_known && domain->fixed &&
           most >= (dimension < 0 ? domain_size(domain) : domain->extents[dimension]);
  }
  const Term *bound = term->kind == TERM_VARIABLE ? counter_bound(term) : NULL;
  if (bound && limit_is_known && term_is_integer(bound, &value))
    return value <= most;
  return bound && term_is_steady(scope, bound) &&
         strcmp(term_key(scope->arena, bound), term_key(scope->arena, limit)) == 0;
}

static unsigned analyse(const Scope *scope, Key *key, const Subscript *subscript);

static unsigned analyse_term(const Scope *scope, Key *key, const Term *term) {
  Key part = {"", true, 0};
  unsigned found = analyse(scope, &part, &(Subscript){&(Addend){term, false}, 1, 1});
  append(scope, key, found ? part.text : "_");
  key->steady &= !found || part.steady;
  return found;
}

// Adds all but two of the addends to the key; those that it adds must be the same on all VPs.
static bool add_rest(const Scope *scope, Key *key, const Subscript *sum, const Addend *left_out,
                     const Addend *also_left_out) {
  VEC_EACH (addend, sum) {
    if (addend == left_out || addend == also_left_out)
      continue;
    if (!term_is_shared(addend->term))
      return false;
    append(scope, key, addend->negative ? "-" : "+");
    key_add_term(scope, key, addend->term);
  }
  return true;
}

// In `x * scale + y` with 0 <= y < scale, the sum gives away both x and y.
static unsigned analyse_scaled(const Scope *scope, Key *key, const Subscript *sum,
                               const Addend *product) {
  int side = term_is_shared(term_child(product->term, 1)) ? 1 : 0;
  const Term *scale = term_child(product->term, side);
  const Addend *small = NULL;
  VEC_EACH (addend, sum)
    if (addend != product && !addend->negative && is_below(scope, addend->term, scale) &&
        (!small || !term_is_shared(addend->term)))
      small = addend;
  long long factor;
  if (!term_is_shared(scale) ||
      !(small || (term_is_integer(scale, &factor) && factor && llabs(factor) < 1 << 24)) ||
      !add_rest(scope, key, sum, product, small))
    return 0;
  append(scope, key, product->negative ? "-*" : "*");
  key_add_term(scope, key, scale);
  unsigned found = analyse_term(scope, key, term_child(product->term, !side));
  if (!small)
    append(scope, key, "_");
  return small ? found | analyse_term(scope, key, small->term) : found;
}

static unsigned analyse(const Scope *scope, Key *key, const Subscript *subscript) {
  Subscript sum = {0};
  VEC_EACH (addend, subscript)
    flatten(scope, key, *addend, &sum);
  VEC_EACH (addend, &sum)
    if (is_arithmetic(addend->term, "*") && !term_is_shared(addend->term))
      return analyse_scaled(scope, key, &sum, addend);
  VEC_EACH (addend, &sum) {
    const Term *term = addend->term;
    bool is_distinct = term->kind == TERM_VARIABLE && term->variable->distinct;
    if (term->kind != TERM_ID && term->kind != TERM_COORDINATE && !is_distinct)
      continue;
    append(scope, key, addend->negative ? "-" : "+");
    key_add_term(scope, key, term);
    if (!add_rest(scope, key, &sum, addend, NULL))
      return 0;
    return term->kind == TERM_COORDINATE ? 1U << term->value
                                         : (1U << scope->region->domain->rank) - 1;
  }
  return 0;
}

void key_add_subscript(const Scope *scope, Key *key, const Subscript *subscript,
                       const char *label) {
  Key part = {label, true, 0};
  unsigned found = analyse(scope, &part, subscript);
  if (!(found & ~key->coordinates))
    return;
  append(scope, key, part.text);
  key->steady &= part.steady;
  key->coordinates |= found;
}
