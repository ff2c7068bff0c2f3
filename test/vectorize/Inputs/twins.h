// KERNEL(name, body) runs `body` as a VP loop and as a plain loop, over many ranges, and fails
// unless both leave the same bits. Bodies see `i`, the arrays of `Data` through `d`, and `n`.
// With EVERY_TRIP_COUNT defined, the arrays are short, and no trip count that fits is left out.
// With LONG_RUNS, trip counts span several of the chunks in which lanes are refilled.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void __pagelane_vp_loop(void);

#ifdef EVERY_TRIP_COUNT
enum { COUNT = 272, ROWS = 1 };
#elif defined LONG_RUNS
enum { COUNT = 12000, ROWS = 1 };
#else
enum { COUNT = 1200, ROWS = 4 };
#endif
enum { SIZE = COUNT * ROWS };

typedef struct Arrays {
  double f64[SIZE];
  float f32[SIZE];
  uint64_t u64[SIZE];
  int32_t i32[SIZE];
  int16_t i16[SIZE];
  uint8_t u8[SIZE];
} Arrays;

typedef struct Data {
  Arrays in, out;
} Data;

typedef void Kernel(Data *d, long lo, long hi, int n);

static Data initial, expected, actual;
static int failures;

__attribute__((constructor(101))) static void fill_inputs(void) {
  uint64_t state = 1;
  for (int i = 0; i < SIZE; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    initial.in.f64[i] = (double)(state >> 40) / (1 << 22) - 2;
    initial.in.f32[i] = (float)(state >> 30 & 0xffff) / (1 << 14) - 2;
    initial.in.u64[i] = state ^ state >> 29;
    initial.in.i32[i] = (int32_t)(state >> 33 & 2047) - 1024;
    initial.in.i16[i] = (int16_t)(state >> 45);
    initial.in.u8[i] = (uint8_t)(state >> 52);
  }
  memset(&initial.out, 0x3c, sizeof initial.out);
  expected = actual = initial;
}

static int agrees(const char *name, Kernel *lanes, Kernel *plain, long lo, long hi) {
  expected.out = actual.out = initial.out;
  plain(&expected, lo, hi, (int)(hi % 7));
  lanes(&actual, lo, hi, (int)(hi % 7));
  if (!memcmp((char *)&expected.out, (char *)&actual.out, sizeof actual.out))
    return 1;
  printf("%s differs on [%ld, %ld)\n", name, lo, hi);
  failures++;
  return 0;
}

#ifdef EVERY_TRIP_COUNT
static void compare(const char *name, Kernel *lanes, Kernel *plain) {
  enum { LO = 3, WIDEST = 256 };
  for (long count = 0; count <= WIDEST + 1; count++)
    if (!agrees(name, lanes, plain, LO, LO + count))
      return;
}
#elif defined LONG_RUNS
// Trip counts of 0, 1 and around multiples of 16, ever further apart.
static void compare(const char *name, Kernel *lanes, Kernel *plain) {
  for (long centre = 0; centre < COUNT - 16; centre += 16 * (1 + centre / 200))
    for (long count = centre - 1, lo = centre % 3 * 5; count <= centre + 1; count++)
      if (!agrees(name, lanes, plain, lo, lo + count))
        return;
}
#else
// Trip counts of -1, 0, 1, 2 and around the multiples of every width, from three starts.
static void compare(const char *name, Kernel *lanes, Kernel *plain) {
  static const long starts[] = {0, 5, 64};
  static const long centres[] = {0, 3, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1088};
  for (size_t s = 0; s < sizeof starts / sizeof *starts; s++)
    for (size_t c = 0; c < sizeof centres / sizeof *centres; c++)
      for (long hi = starts[s] + centres[c] - 1; hi <= starts[s] + centres[c] + 1; hi++)
        if (!agrees(name, lanes, plain, starts[s], hi))
          return;
}
#endif

#define KERNEL_LOOP(function, marker, ...)                                                         \
  __attribute__((noinline)) void function(Data *d, long lo, long hi, int n) {                      \
    (void)n;                                                                                       \
    _Pragma("clang loop vectorize(disable) unroll(disable)") for (long i = lo; i < hi; i++) {      \
      marker;                                                                                      \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

#define KERNEL(name, ...)                                                                          \
  KERNEL_LOOP(name##_lanes, __pagelane_vp_loop(), __VA_ARGS__)                                     \
  KERNEL_LOOP(name##_plain, , __VA_ARGS__)                                                         \
  __attribute__((constructor)) static void name##_check(void) {                                    \
    compare(#name, name##_lanes, name##_plain);                                                    \
  }

int main(void) { return failures != 0; }
