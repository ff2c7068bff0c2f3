// A test is compiled twice: with the plugin, and with -DREFERENCE by clang alone, which also gives
// main. Each kernel runs in both on the same data, at every count, and must leave the same bits.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Counts go past 16 vectors of 16 lanes, from which on a run starts with a masked step.
#ifndef MAX_COUNT
#define MAX_COUNT 300
#endif
enum { SIZE = 4 * MAX_COUNT, RESULTS = 16 };

typedef struct Data {
  int ints[SIZE];   // 1 to 100
  float real[SIZE]; // whole numbers, -50 to 50, which add exactly in any order
  float odd[SIZE];  // zeros, NaN, infinities and a few numbers
  int out[SIZE];
  float real_out[SIZE];
  long results[RESULTS];
  double real_results[RESULTS];
} Data;

#ifdef REFERENCE
typedef void Kernel(Data *d, int n);

static void fill(Data *d) {
  static const float odd[] = {0.0F, -0.0F, -1, 0.0F, -0.0F, 1, NAN, -INFINITY, INFINITY, 2};
  int kinds = 2 + rand() % 9;
  memset(d, 0, sizeof *d);
  for (int i = 0; i < SIZE; i++) {
    d->ints[i] = 1 + rand() % 100;
    d->real[i] = (float)(rand() % 101 - 50);
    d->odd[i] = odd[rand() % kinds];
  }
}

static void compare(const char *name, Kernel *reference, Kernel *ours) {
  static Data expected, actual;
  for (int n = -1; n <= MAX_COUNT; n++) {
    fill(&expected);
    actual = expected;
    reference(&expected, n);
    ours(&actual, n);
    if (memcmp((char *)&expected, (char *)&actual, sizeof actual) != 0) {
      printf("%s differs at a count of %d\n", name, n);
      exit(1);
    }
  }
}

#define KERNEL(name)                                                                               \
  Kernel name, name##_reference;                                                                   \
  __attribute__((constructor)) static void name##_test(void) {                                     \
    compare(#name, name##_reference, name);                                                        \
  }                                                                                                \
  void name##_reference(Data *d, int n)

int main(void) { return 0; }
#else
#define KERNEL(name) void name(Data *d, int n)
#endif

// A loop that lanes leave at different times, which keeps LLVM's vectorizer away.
static inline int steps(int x) {
  int count = 0;
  for (; x > 1; count++)
    x = x & 1 ? 3 * x + 1 : x / 2;
  return count;
}
