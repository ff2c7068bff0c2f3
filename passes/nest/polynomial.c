// Arithmetic on polynomials, which are short unordered lists of addends.
#include "passes/nest/polynomial.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MAX_ADDENDS = 48, MAX_AFFINE_FACTOR = 1 << 10 };
static const int64_t max_factor = 1LL << 48;

bool monomial_equal(const Monomial *left, const Monomial *right) {
  Monomial quotient;
  return left->degree == right->degree && monomial_divide(left, right, &quotient);
}

bool monomial_divide(const Monomial *dividend, const Monomial *divisor, Monomial *quotient) {
  int matched = 0;
  *quotient = (Monomial){0};
  for (int i = 0; i < dividend->degree; i++)
    if (matched < divisor->degree && dividend->symbols[i] == divisor->symbols[matched])
      matched++;
    else
      quotient->symbols[quotient->degree++] = dividend->symbols[i];
  return matched == divisor->degree;
}

static Monomial monomial_multiply(const Monomial *left, const Monomial *right) {
  Monomial product = {0};
  for (int l = 0, r = 0; l < left->degree || r < right->degree;) {
    bool takes_left = r == right->degree ||
                      (l < left->degree && left->symbols[l]->number < right->symbols[r]->number);
    product.symbols[product.degree++] = takes_left ? left->symbols[l++] : right->symbols[r++];
  }
  return product;
}

static bool include(Arena *arena, Polynomial *sum, Addend addend, int64_t times) {
  if (__builtin_mul_overflow(addend.factor, times, &addend.factor) || addend.factor < -max_factor ||
      addend.factor > max_factor)
    return false;
  VEC_EACH (like, &sum->addends) {
    if (like->counter != addend.counter || !monomial_equal(&like->monomial, &addend.monomial))
      continue;
    addend.factor += like->factor;
    *like = VEC_POP(&sum->addends);
    break;
  }
  if (addend.factor)
    VEC_PUSH(arena, &sum->addends, addend);
  return sum->addends.count <= MAX_ADDENDS && llabs(addend.factor) <= max_factor;
}

Poly poly_of_addend(Arena *arena, Addend addend) {
  Polynomial *poly = ARENA_NEW(arena, Polynomial);
  return include(arena, poly, addend, 1) ? poly : NULL;
}

Poly poly_of_constant(Arena *arena, int64_t constant) {
  return poly_of_addend(arena, (Addend){.factor = constant});
}

Poly poly_of_symbol(Arena *arena, const Symbol *symbol) {
  return poly_of_addend(arena, (Addend){.factor = 1, .monomial = {{symbol}, 1}});
}

Poly poly_of_counter(Arena *arena, const Loop *loop) {
  return poly_of_addend(arena, (Addend){.factor = 1, .counter = loop});
}

Poly poly_add(Arena *arena, Poly left, int64_t factor, Poly right) {
  if (!left || !right)
    return NULL;
  if (!factor || poly_is_zero(right))
    return left;
  Polynomial *sum = ARENA_NEW(arena, Polynomial);
  VEC_EACH (addend, &left->addends)
    VEC_PUSH(arena, &sum->addends, *addend);
  VEC_EACH (addend, &right->addends)
    if (!include(arena, sum, *addend, factor))
      return NULL;
  return sum;
}

Poly poly_shift(Arena *arena, Poly poly, int64_t constant) {
  return poly_add(arena, poly, 1, poly_of_constant(arena, constant));
}

Poly poly_scale(Arena *arena, Poly poly, int64_t factor) {
  return poly_add(arena, ARENA_NEW(arena, Polynomial), factor, poly);
}

Poly poly_multiply(Arena *arena, Poly left, Poly right) {
  if (!left || !right)
    return NULL;
  Polynomial *product = ARENA_NEW(arena, Polynomial);
  VEC_EACH (l, &left->addends)
    VEC_EACH (r, &right->addends) {
      if ((l->counter && r->counter) || l->monomial.degree + r->monomial.degree > MAX_DEGREE)
        return NULL;
      Addend addend = {l->factor, l->counter ? l->counter : r->counter,
                       monomial_multiply(&l->monomial, &r->monomial)};
      if (!include(arena, product, addend, r->factor))
        return NULL;
    }
  return product;
}

Poly poly_coefficient(Arena *arena, Poly poly, const Loop *loop) {
  if (!poly)
    return NULL;
  Polynomial *coefficient = ARENA_NEW(arena, Polynomial);
  VEC_EACH (addend, &poly->addends)
    if (addend->counter == loop)
      VEC_PUSH(arena, &coefficient->addends, (Addend){addend->factor, NULL, addend->monomial});
  return coefficient;
}

Poly poly_substitute(Arena *arena, Poly poly, const Loop *loop, Poly replacement) {
  if (!poly || !poly_has_counter(poly, loop))
    return poly;
  Poly change = poly_add(arena, replacement, -1, poly_of_counter(arena, loop));
  return poly_add(arena, poly, 1,
                  poly_multiply(arena, poly_coefficient(arena, poly, loop), change));
}

bool poly_is_constant(Poly poly, int64_t *constant) {
  if (!poly || poly_has_counters(poly) || poly_degree(poly))
    return false;
  *constant = poly->addends.count ? poly->addends.items[0].factor : 0;
  return true;
}

bool poly_is_zero(Poly poly) { return poly && !poly->addends.count; }

bool poly_equal(Poly left, Poly right) {
  if (!left || !right || left->addends.count != right->addends.count)
    return false;
  int matched = 0;
  VEC_EACH (l, &left->addends)
    VEC_EACH (r, &right->addends)
      matched += l->factor == r->factor && l->counter == r->counter &&
                 monomial_equal(&l->monomial, &r->monomial);
  return matched == left->addends.count;
}

bool poly_distance(Arena *arena, Poly left, Poly right, int64_t *distance) {
  return poly_is_constant(poly_add(arena, left, -1, right), distance);
}

bool poly_is_affine(Poly poly) {
  if (!poly)
    return false;
  VEC_EACH (addend, &poly->addends) {
    if (addend->counter && addend->monomial.degree)
      return false;
    if ((addend->counter || addend->monomial.degree) && llabs(addend->factor) > MAX_AFFINE_FACTOR)
      return false;
    for (int i = 0; i < addend->monomial.degree; i++)
      if (addend->monomial.symbols[i]->is_row)
        return false;
  }
  return true;
}

int64_t poly_factor(Poly poly, const Loop *loop) {
  VEC_EACH (addend, &poly->addends)
    if (addend->counter == loop && !addend->monomial.degree)
      return addend->factor;
  return 0;
}

bool poly_has_counter(Poly poly, const Loop *loop) {
  VEC_EACH (addend, &poly->addends)
    if (addend->counter == loop)
      return true;
  return false;
}

bool poly_has_counters(Poly poly) {
  VEC_EACH (addend, &poly->addends)
    if (addend->counter)
      return true;
  return false;
}

int poly_degree(Poly poly) {
  int degree = 0;
  VEC_EACH (addend, &poly->addends)
    degree = MAX(degree, addend->monomial.degree);
  return degree;
}
