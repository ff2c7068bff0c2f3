// Times the kernels that it is linked with. For each it prints the name, the best seconds of one
// call, a hash of the results' bits, and a weighted sum of their values.
// Usage: driver SECONDS KERNEL...
#include "kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PIXELS = SIDE * SIDE, ITEMS = 16384, FEW = 1040, BRANCHES = 4096 };

static _Alignas(64) float reals[PIXELS];
static _Alignas(64) double targets[ITEMS];
static _Alignas(64) uint32_t words[PIXELS];
static _Alignas(64) Particle particles[FEW * 2];
static Branch tree[BRANCHES];
static _Alignas(64) union {
  float reals[PIXELS];
  double doubles[ITEMS];
  int ints[PIXELS];
  uint32_t words[PIXELS];
  uint8_t bytes[PIXELS * 4];
  Particle particles[FEW * 2];
} out;

typedef enum Kind { REALS, DOUBLES, WORDS } Kind;

#define KERNELS(X)                                                                                 \
  X(escape, WORDS, PIXELS, 256, out.ints)                                                          \
  X(newton, DOUBLES, ITEMS, 100, targets, out.doubles)                                             \
  X(collatz, WORDS, ITEMS, words, out.ints)                                                        \
  X(march, REALS, PIXELS, 100, out.reals)                                                          \
  X(forces, REALS, 1024, reals, reals + FEW, reals + 2 * FEW, out.reals)                           \
  X(binomial, REALS, ITEMS, reals, reals + ITEMS, out.reals)                                       \
  X(search, WORDS, ITEMS, tree, words, out.ints)                                                   \
  X(hash, WORDS, ITEMS, 32, words, out.words)                                                      \
  X(sort, REALS, FEW * 4, reals, out.reals)                                                        \
  X(edges, WORDS, PIXELS, (const uint8_t *)words, out.bytes)                                       \
  X(noise, REALS, PIXELS, 6, out.reals)                                                            \
  X(stencil, REALS, ITEMS, reals, out.reals)                                                       \
  X(bounce, REALS, FEW * 2 / 64 * 64, particles, out.particles)

#define DEFINE_CALL(name, kind, ...)                                                               \
  static void call_##name(void) { name(__VA_ARGS__); }
KERNELS(DEFINE_CALL)

typedef struct Kernel {
  const char *name;
  Kind kind;
  void (*call)(void);
} Kernel;

#define LIST_KERNEL(name, kind, ...) {#name, kind, call_##name},
static const Kernel kernels[] = {KERNELS(LIST_KERNEL){0}};

static void plant_tree(void) {
  for (int i = 0; i < BRANCHES; i++) {
    tree[i] = (Branch){words[i * 7], -1, -1};
    for (int at = 0; at != i;) {
      int *link = tree[i].key < tree[at].key ? &tree[at].left : &tree[at].right;
      at = *link = *link < 0 ? i : *link;
    }
  }
}

static void make_inputs(void) {
  uint64_t state = 1;
  for (int i = 0; i < PIXELS; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    words[i] = state >> 32;
    reals[i] = words[i] * 0x1p-32F;
  }
  for (int i = 0; i < ITEMS; i++)
    targets[i] = pow(1000, reals[i]);
  memcpy(particles, reals, sizeof particles);
  plant_tree();
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static double best_time(const Kernel *kernel, double seconds) {
  double best = INFINITY, start = now(), end = start + seconds;
  do {
    kernel->call();
    double stop = now();
    best = fmin(best, stop - start);
    start = stop;
  } while (start < end);
  return best;
}

static void report(const Kernel *kernel, double seconds) {
  memset(&out, 0, sizeof out);
  double best = best_time(kernel, seconds), sum = 0;
  uint64_t bits = 0;
  for (int i = 0; i < PIXELS; i++) {
    double value = kernel->kind == WORDS   ? (double)out.words[i]
                   : kernel->kind == REALS ? out.reals[i]
                   : i < ITEMS             ? out.doubles[i]
                                           : 0;
    sum += fabs(value) * (1 + i % 7);
    bits = (bits ^ out.words[i]) * 0x100000001B3U;
  }
  printf("%s %.9f %llx %.9g\n", kernel->name, best, (unsigned long long)bits, sum);
}

int main(int argc, char **argv) {
  make_inputs();
  for (int i = 2; i < argc; i++)
    for (const Kernel *kernel = kernels; kernel->name; kernel++)
      if (!strcmp(kernel->name, argv[i]))
        report(kernel, strtod(argv[1], NULL));
}
