// Guesses each array's dimensions from the strides of its accesses, and turns offsets into
// subscripts:  8 * (i * n + j - 1)  =>  [i][j - 1], with pitches 8 * n and 8.
//
// Any guess gives the right addresses. That different subscripts mean different elements is checked
// at run time, where it matters.
#include "passes/nest/reader.h"

#include <stdlib.h>
#include <string.h>

// Constant strides closer than this are steps along one dimension, as in a[2 * i + k].
enum { LEAST_RATIO = 8 };

static Addend leading_addend(Poly poly) {
  Addend leading = poly->addends.items[0];
  VEC_EACH (addend, &poly->addends)
    if (addend->monomial.degree > leading.monomial.degree)
      leading = *addend;
  return leading;
}

static bool is_larger(Poly left, Poly right) {
  Addend l = leading_addend(left), r = leading_addend(right);
  return l.monomial.degree != r.monomial.degree ? l.monomial.degree > r.monomial.degree
                                                : l.factor > r.factor;
}

// Whether `stride` is a few steps of `pitch`, but for lesser terms.
static bool is_few_steps(Poly stride, Poly pitch) {
  Addend s = leading_addend(stride), p = leading_addend(pitch);
  return monomial_equal(&s.monomial, &p.monomial) && s.factor / p.factor < LEAST_RATIO &&
         (s.factor % p.factor == 0 || !s.monomial.degree);
}

static Polys strides_of(Reader *r, const Array *array) {
  Polys strides = {0};
  VEC_EACH (address, &r->addresses)
    for (int i = 0; address->access->array == array && i < address->offset->addends.count; i++) {
      const Loop *loop = address->offset->addends.items[i].counter;
      Poly stride = loop ? poly_coefficient(r->arena, address->offset, loop) : NULL;
      if (stride)
        VEC_PUSH(r->arena, &strides,
                 poly_scale(r->arena, stride, leading_addend(stride).factor < 0 ? -1 : 1));
    }
  return strides;
}

static int compare_strides(const void *left, const void *right) {
  Poly l = *(const Poly *)left, r = *(const Poly *)right;
  int order = is_larger(l, r) - is_larger(r, l);
  return order ? order : l->addends.count - r->addends.count;
}

static Poly quotient_by(Arena *arena, Poly poly, Poly pitch, bool is_last) {
  Addend leading = leading_addend(pitch);
  Poly quotient = poly_of_constant(arena, 0);
  VEC_EACH (addend, &poly->addends) {
    Addend share = {.counter = addend->counter};
    if (!monomial_divide(&addend->monomial, &leading.monomial, &share.monomial) ||
        (share.counter && share.monomial.degree))
      continue;
    int64_t half = is_last || share.monomial.degree ? 0 : (leading.factor - 1) / 2;
    share.factor = (addend->factor + (addend->factor < 0 ? -half : half)) / leading.factor;
    quotient = poly_add(arena, quotient, 1, poly_of_addend(arena, share));
  }
  return quotient;
}

// Gives what is left over.
static Poly decompose(Arena *arena, Poly offset, const Polys *pitches, int element_bytes,
                      Poly *subscripts) {
  for (int i = 0; offset && i < pitches->count; i++) {
    int64_t pitch = 0;
    poly_is_constant(pitches->items[i], &pitch);
    subscripts[i] = quotient_by(arena, offset, pitches->items[i], pitch == element_bytes);
    offset = poly_add(arena, offset, -1, poly_multiply(arena, subscripts[i], pitches->items[i]));
  }
  return offset;
}

// From the smallest up, a stride becomes a pitch unless those before it make it up in a few steps.
static Polys choose_pitches(Reader *r, const Array *array) {
  Polys strides = strides_of(r, array), rising = {0}, pitches = {0};
  if (strides.count)
    qsort(strides.items, strides.count, sizeof(Poly), compare_strides);
  VEC_EACH (stride, &strides) {
    bool is_known = false;
    VEC_EACH (pitch, &rising)
      is_known |= is_few_steps(*stride, *pitch);
    if (!is_known)
      VEC_PUSH(r->arena, &rising, *stride);
  }
  while (rising.count)
    VEC_PUSH(r->arena, &pitches, VEC_POP(&rising));
  return pitches;
}

static bool is_always_negative(Reader *r, Poly subscript, const Access *access) {
  bool may_be = false;
  VEC_EACH (addend, &subscript->addends)
    may_be |= addend->factor < 0 && !addend->counter;
  if (!may_be || !poly_is_affine(subscript) || access->edges.count)
    return false;
  isl_set *domain =
      isl_set_intersect_params(isl_set_copy(access->domain), isl_set_copy(r->nest->context));
  return !set_has_points(set_where_nonnegative(r->sets, domain, subscript));
}

// a[i][n - 1] first comes out as a[i + 1][-1].
static void borrow(Reader *r, const Polys *pitches, const Access *access, Poly *subscripts) {
  for (int i = pitches->count - 1; i > 0; i--) {
    Poly row = quotient_by(r->arena, pitches->items[i - 1], pitches->items[i], true);
    if (poly_equal(poly_multiply(r->arena, row, pitches->items[i]), pitches->items[i - 1]) &&
        is_always_negative(r, subscripts[i], access)) {
      subscripts[i] = poly_add(r->arena, subscripts[i], 1, row);
      subscripts[i - 1] = poly_shift(r->arena, subscripts[i - 1], -1);
    }
  }
}

static const Address *find_subscripts(Reader *r, const Array *array, const Polys *pitches) {
  VEC_EACH (address, &r->addresses) {
    Access *access = address->access;
    if (access->array != array)
      continue;
    Poly *subscripts = access->subscripts + array->tables;
    if (array->tables + pitches->count > NEST_MAX_RANK ||
        !poly_is_zero(
            decompose(r->arena, address->offset, pitches, array->element_bytes, subscripts)))
      return address;
    borrow(r, pitches, access, subscripts);
    for (int i = 0; i < pitches->count; i++)
      if (!poly_is_affine(subscripts[i]))
        return address;
  }
  return NULL;
}

// A loop over a whole matrix as one row would only fail the run-time check, and take the others
// along.
static const Address *find_overrun(Reader *r, const Array *array) {
  VEC_EACH (address, &r->addresses)
    for (int i = array->tables + 1; address->access->array == array && i < array->rank; i++) {
      Poly subscript = address->access->subscripts[i];
      Poly span = poly_add(r->arena, poly_bound(r->arena, subscript, 0, true), -1,
                           poly_bound(r->arena, subscript, 0, false));
      Poly bytes = poly_multiply(r->arena, span, array->pitches[i]);
      int64_t row;
      bool has_fixed_rows = poly_is_constant(array->pitches[i - 1], &row);
      if (bytes && (poly_degree(bytes)
                        ? !has_fixed_rows && poly_degree(bytes) > poly_degree(array->pitches[i - 1])
                        : has_fixed_rows && poly_factor(bytes, NULL) >= 2 * row))
        return address;
    }
  return NULL;
}

static bool is_written(const Reader *r, const Array *array) {
  VEC_EACH (address, &r->addresses)
    if (address->access->array == array && address->access->is_write)
      return true;
  return false;
}

static bool shape_array(Reader *r, Array *array) {
  Polys pitches = choose_pitches(r, array);
  const Address *odd = find_subscripts(r, array, &pitches);
  if (odd) {
    VEC_PUSH(r->arena, &pitches, poly_of_constant(r->arena, array->element_bytes));
    odd = find_subscripts(r, array, &pitches);
  }
  if (odd)
    return reader_refuse(r, odd->access->instruction, "an array's dimensions are unclear");
  array->rank = array->tables + pitches.count;
  for (int i = 0; i < array->rank; i++) {
    array->pitches[i] = i < array->tables
                            ? poly_of_constant(r->arena, LLVMPointerSize(r->b->layout))
                            : pitches.items[i - array->tables];
    // As parameters they are checked for overflow.
    VEC_EACH (addend, &array->pitches[i]->addends)
      if (addend->monomial.degree)
        sets_parameter(r->sets, &addend->monomial);
  }
  VEC_EACH (address, &r->addresses) {
    if (address->access->array != array || !address->access->edges.count)
      continue;
    if (is_written(r, array))
      return reader_refuse(
          r, address->access->instruction,
          "an array that it writes is read with a subscript that is clamped or wraps around");
    access_settle_edges(r, address->access);
  }
  odd = is_written(r, array) ? find_overrun(r, array) : NULL;
  return !odd || reader_refuse(r, odd->access->instruction,
                               "an array is used both as rows and as one run; use one form");
}

bool read_dimensions(Reader *r) {
  VEC_EACH (array, &r->nest->arrays)
    if (!array_is_variable(*array) && !shape_array(r, *array))
      return false;
  return !r->obstacle.reason;
}
