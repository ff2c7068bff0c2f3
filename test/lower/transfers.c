// Random block-stride transfers move the same bytes as plain loops, natively and on the model,
// also when the functions are called through pointers, recursively and from threads.
// RUN: for machine in host scima; do for level in 0 2; do \
// RUN:   pagelane-cc -fverify-intermediate-code -fopenmp -O$level --machine=$machine %s -o %t && \
// RUN:   %t || exit 1; done; done

#include <assert.h>
#include <scm.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, SPAN = 16 * PAGE };

static void (*volatile store)(void *, const void *, size_t, size_t, size_t) = scm_page_store;

static void round_trip(unsigned *seed, int depth) {
  size_t size = rand_r(seed) % (PAGE + 1), block = 1 + rand_r(seed) % 20, gap = rand_r(seed) % 12;
  unsigned char from[SPAN], to[SPAN] = {0}, expected[SPAN] = {0}, *buffer = scm_alloc(size);
  for (int i = 0; i < SPAN; i++)
    from[i] = i * 7 + i / 256 + depth;
  scm_page_load(buffer, from, size, block, gap);
  if (depth)
    round_trip(seed, depth - 1);
  scm_wait(buffer);
  for (size_t i = 0; i < size; i++) {
    size_t place = i / block * (block + gap) + i % block;
    assert(buffer[i] == from[place]);
    expected[place] = ++buffer[i];
  }
  store(to, buffer, size, block, gap);
  scm_wait(buffer);
  scm_free(buffer);
  assert(memcmp(to, expected, SPAN) == 0);
}

int main(void) {
#pragma omp parallel for num_threads(3)
  for (unsigned i = 0; i < 30; i++)
    round_trip(&(unsigned){i}, 4);
}
