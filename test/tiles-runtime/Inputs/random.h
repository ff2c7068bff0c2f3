// Seeded numbers, and a check that names the seed.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t seed, random_state;

#define CHECK(condition)                                                                           \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (printf("seed %d fails at %s:%d: %s\n", (int)seed, __FILE__, __LINE__, #condition),       \
          exit(1)))

static inline long between(long first, long last) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return first + (long)((random_state >> 33) % (uint64_t)(last - first + 1));
}
