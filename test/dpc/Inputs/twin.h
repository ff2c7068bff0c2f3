// The lockstep rules, for a serial twin that does each operation for all VPs before the next.
// `active` marks the VPs that take part, and a poly value is an array indexed by `i`.
#ifndef TWIN_H
#define TWIN_H

#include <math.h>
#include <string.h>

#define domain struct

static long i, n;
static char active[1 << 17];
static _Alignas(16) char scratch[1 << 29];
static char *scratch_top = scratch;

static void *grab(long bytes) {
  void *start = scratch_top;
  scratch_top += (bytes + 15) & -16L;
  return start;
}

static void release(void *variable) { scratch_top = *(char **)variable; }

#define ALL for (long i = 0; i < n; i++)
#define EACH ALL if (active[i])
#define POLY(type, name)                                                                           \
  __typeof__(type) *name __attribute__((cleanup(release))) = grab(n * sizeof(type))
#define HOLD(name, ...)                                                                            \
  POLY(__typeof__(__VA_ARGS__), name);                                                             \
  EACH name[i] = (__VA_ARGS__)

// Sets of VPs that wait somewhere.
#define NOBODY(set)                                                                                \
  POLY(char, set);                                                                                 \
  memset(set, 0, n)
#define PARK(set, condition) EACH if (condition) set[i] = 1, active[i] = 0
#define RESUME(set, condition) ALL if (set[i] && (condition)) set[i] = 0, active[i] = 1

static long last_active(void) {
  long last = n - 1;
  while (last >= 0 && !active[last])
    last--;
  return last;
}

#define ONCE for (long i = last_active(); i >= 0; i = -1)

static long wrap(long index, long extent) { return (index % extent + extent) % extent; }

#define BEATS(a, b, order)                                                                         \
  ((a)order(b) || ((a) == (a) && (b) != (b)) ||                                                    \
   ((a) == (b) && !signbit((double)(a)) order !signbit((double)(b))))
#define BEST(left, right, order)                                                                   \
  ({                                                                                               \
    struct {                                                                                       \
      __typeof__((left) + (right)) a, b;                                                           \
    } both = {left, right};                                                                        \
    BEATS(both.b, both.a, order) ? both.b : both.a;                                                \
  })
#define MINIMUM(a, b) BEST(a, b, <)
#define MAXIMUM(a, b) BEST(a, b, >)
#define SUM(a, b) ((a) + (b))
#define PRODUCT(a, b) ((a) * (b))
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))

#define JOIN(combine, to, from)                                                                    \
  if ((from) < n && present[from])                                                                 \
  part[to] = present[to] ? combine(part[to], part[from]) : part[from], present[to] = 1

// Rows of 16 VPs combine pairwise, and the last row is halved until one value is left. An absent
// operand is the same as the identity.
#define REDUCE(result, combine, ...)                                                               \
  __typeof__(+(__VA_ARGS__)) result;                                                               \
  {                                                                                                \
    HOLD(part, +(__VA_ARGS__));                                                                    \
    NOBODY(present);                                                                               \
    EACH present[i] = 1;                                                                           \
    for (long gap = 16; gap < n; gap *= 2)                                                         \
      ALL if (i % (2 * gap) < 16) JOIN(combine, i, i + gap);                                       \
    for (long gap = 8; gap; gap /= 2)                                                              \
      for (long lane = 0; lane < gap; lane++)                                                      \
        JOIN(combine, lane, lane + gap);                                                           \
    result = part[0];                                                                              \
  }

#define WINNER(result, order, value)                                                               \
  long result = -1;                                                                                \
  EACH if (result < 0 || BEATS(value[i], value[result], order)) result = i

#define SCAN(result, value)                                                                        \
  POLY(__typeof__(+value[0]), result);                                                             \
  {                                                                                                \
    __typeof__(+value[0]) total = 0;                                                               \
    EACH result[i] = total, total += value[i];                                                     \
  }

static unsigned long scramble(unsigned long bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static double random_of(unsigned long seed, unsigned long count, unsigned long id) {
  const unsigned long step = 0x9e3779b97f4a7c15;
  return (double)(scramble(scramble(scramble(seed + step) + step * id) + step * count) >> 12) *
         0x1p-52;
}

#endif
