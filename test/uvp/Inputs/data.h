// Arrays for kernels to work on, and a digest of all their bits.
#include <stdint.h>
#include <stdio.h>

enum { N = 300 }; // two strips and a part

static struct {
  double x[8 * N], y[8 * N];
  float f[N], g[N];
  int index[N], counts[N];
  unsigned char bytes[N];
} d;

static void fill(void) {
  uint64_t state = 1;
  for (int i = 0; i < 8 * N; i++) {
    state = state * 6364136223846793005U + 1;
    d.x[i] = (double)(state >> 40) / 4096 - 2048;
    d.y[i] = (double)(state >> 20 & 0xfffff) / 777;
    d.f[i % N] = (float)d.x[i];
    d.g[i % N] = (float)d.y[i];
    d.index[i % N] = (int)(state >> 33) % N;
    d.counts[i % N] = (int)(state >> 32);
    d.bytes[i % N] = state >> 50;
  }
}

static void print_digest(const char *name) {
  uint64_t digest = 0;
  for (size_t i = 0; i < sizeof d; i++)
    digest = digest * 1099511628211U + ((unsigned char *)&d)[i];
  printf("%s %016llx\n", name, (unsigned long long)digest);
}

#define KERNEL __attribute__((noinline))
#define RUN(call) (fill(), (call), print_digest(#call))
