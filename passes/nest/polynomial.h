// Integer expressions in the counters of loops and in values that a nest leaves unchanged.
#ifndef PAGELANE_PASSES_NEST_POLYNOMIAL_H
#define PAGELANE_PASSES_NEST_POLYNOMIAL_H

#include "passes/ir/ir.h"

enum { MAX_DEGREE = 6 };

typedef struct Loop Loop;

// An integer, read as signed, or an address.
typedef struct Symbol {
  Value value;
  int number;  // in the order of discovery, so that nothing depends on addresses
  bool is_row; // a pointer that the nest loads from a table, and so not unchanged
} Symbol;

// A product of symbols, sorted by number.
typedef struct Monomial {
  const Symbol *symbols[MAX_DEGREE];
  int degree;
} Monomial;

typedef struct Addend {
  int64_t factor;
  const Loop *counter; // or NULL
  Monomial monomial;
} Addend;

// Immutable, and linear in the counters. Every operation gives NULL if an operand is NULL, or if
// the result is not linear or too large.
typedef struct Polynomial {
  VEC(Addend) addends;
} Polynomial;
typedef const Polynomial *Poly;

Poly poly_of_addend(Arena *arena, Addend addend);
Poly poly_of_constant(Arena *arena, int64_t constant);
Poly poly_of_symbol(Arena *arena, const Symbol *symbol);
Poly poly_of_counter(Arena *arena, const Loop *loop);
// left + factor * right
Poly poly_add(Arena *arena, Poly left, int64_t factor, Poly right);
Poly poly_shift(Arena *arena, Poly poly, int64_t constant);
Poly poly_scale(Arena *arena, Poly poly, int64_t factor);
Poly poly_multiply(Arena *arena, Poly left, Poly right);
// What multiplies the counter of `loop`; for NULL, what no counter multiplies.
Poly poly_coefficient(Arena *arena, Poly poly, const Loop *loop);
Poly poly_substitute(Arena *arena, Poly poly, const Loop *loop, Poly replacement);

bool poly_is_constant(Poly poly, int64_t *constant);
bool poly_is_zero(Poly poly);
bool poly_equal(Poly left, Poly right);
// Whether `left - right` is a constant.
bool poly_distance(Arena *arena, Poly left, Poly right, int64_t *distance);
// Whether only small constants multiply its counters.
bool poly_is_affine(Poly poly);
// The constant that multiplies the counter of `loop`, in an affine polynomial.
int64_t poly_factor(Poly poly, const Loop *loop);
bool poly_has_counter(Poly poly, const Loop *loop);
bool poly_has_counters(Poly poly);
int poly_degree(Poly poly);

bool monomial_equal(const Monomial *left, const Monomial *right);
// Whether `divisor` divides `dividend`.
bool monomial_divide(const Monomial *dividend, const Monomial *divisor, Monomial *quotient);

#endif
