// Each spelling of minimum and maximum treats signed zeros and NaN as the scalar loop does.
// RUN: %S/Inputs/run-twins %s %t -lm
#define EVERY_TRIP_COUNT
#include "Inputs/twins.h"

#include <math.h>

static double special(int choice) {
  static const double values[] = {0.0, -0.0, NAN, 1, -INFINITY};
  return values[choice % 5];
}

// Which NaN an operation gives is open.
#define SETTLED(value) (isnan(value) ? 7 : (value))

#define EXTREMES(name, Type, member, least, greatest)                                              \
  KERNEL(name##_##member, {                                                                        \
    Type x = special(d->in.u8[i]), y = special(d->in.u8[i + 1]);                                   \
    Type result = d->in.i32[i] & 1 ? (least) : (greatest);                                         \
    d->out.member[i] = SETTLED(result);                                                            \
  })
#define IN_BOTH_TYPES(name, least, greatest)                                                       \
  EXTREMES(name, float, f32, least, greatest) EXTREMES(name, double, f64, least, greatest)

IN_BOTH_TYPES(strict, x<y ? x : y, x> y ? x : y)
IN_BOTH_TYPES(or_equal, x <= y ? x : y, x >= y ? x : y)
IN_BOTH_TYPES(against_zero, x < 0 ? x : 0, x < 0 ? 0 : x)
IN_BOTH_TYPES(numbers, __builtin_elementwise_minimumnum(x, y),
              __builtin_elementwise_maximumnum(x, y))
IN_BOTH_TYPES(propagating, __builtin_elementwise_minimum(x, y), __builtin_elementwise_maximum(x, y))
EXTREMES(library, float, f32, fminf(x, y), fmaxf(x, y))
EXTREMES(library, double, f64, fmin(x, y), fmax(x, y))
EXTREMES(library_swapped, float, f32, fminf(y, x), fmaxf(y, x))
EXTREMES(library_with_zero, float, f32, fminf(x, 0), fmaxf(-0.0F, x))
EXTREMES(library_with_uniform, double, f64, fmin(special(n), x), fmax(x, special(n)))
EXTREMES(library_with_integer, float, f32, fminf(x, d->in.u8[i] & 1), fmaxf(d->in.u8[i] & 2, x))
EXTREMES(library_with_uniform_integer, float, f32, fminf(x, n), fmaxf(x, -(float)n))
EXTREMES(library_nested, float, f32, fminf(y, fmaxf(x, 0)), fmaxf(y, fminf(x, 0)))
