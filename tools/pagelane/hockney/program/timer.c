// The program that times kernels. Its arguments are a file and the lengths, ascending. To the file
// goes a line for each kernel and length: the time of one call, and the flops that the model
// counts.
#include "caller.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct Sample {
  double time, flops;
} Sample;

static long longest;

// Each array starts at another place in its page, so that they use different sets of the cache.
void *pl_allocate(long pl_size, int pl_position) {
  enum { STAGGER = 576, PAGE = 4096 };
  long before = pl_size * PL_MARGIN + pl_position * STAGGER;
  void *block;
  if (posix_memalign(&block, PAGE, before + pl_size * (PL_STRIDE * longest + PL_MARGIN))) {
    fputs("error: there is no memory for the arrays\n", stderr);
    exit(EXIT_FAILURE);
  }
  return (char *)block + before;
}

long pl_scramble(long pl_i, long pl_n) { return (pl_i + PL_MARGIN) * 7919 % pl_n; }

#ifdef PL_MODEL
extern volatile int64_t __pagelane_model_flops;
int64_t __pagelane_model_cycles(void);

enum { ROUNDS = 1, CALLS = 8 };

__attribute__((noinline)) static int64_t cycles(pl_Caller *caller, long n, long calls) {
  int64_t start = __pagelane_model_cycles();
  caller(n, calls, 0);
  return __pagelane_model_cycles() - start;
}

// What a further call adds to a long series, which leaves out the clock's own cost.
static Sample take_sample(pl_Caller *caller, long n) {
  caller(n, 1, 1);
  cycles(caller, n, 1);
  int64_t few = cycles(caller, n, CALLS), before = __pagelane_model_flops;
  int64_t many = cycles(caller, n, 2 * CALLS), flops = __pagelane_model_flops - before;
  return (Sample){(double)(many - few) / CALLS, (double)flops / (2 * CALLS)};
}
#else
enum { ROUNDS = 15, BATCH_NANOSECONDS = 20000, FLUSH_SUBNORMALS = 0x8040 };

static double nanoseconds(pl_Caller *caller, long n, long calls) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  caller(n, calls, 0);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return 1e9 * (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec);
}

// The batches that find the number of calls also warm the cache and the branch predictor. A batch
// is short, so most see no interruption, and it takes two in a row to mislead the search.
static Sample take_sample(pl_Caller *caller, long n) {
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_SUBNORMALS); // many calls may reach them
  caller(n, 1, 1);
  long calls = 1;
  for (int long_enough = 0; long_enough < 2; calls *= long_enough ? 1 : 2)
    long_enough = nanoseconds(caller, n, calls) < BATCH_NANOSECONDS ? 0 : long_enough + 1;
  return (Sample){nanoseconds(caller, n, calls) / calls, 0};
}
#endif

// Kernels and lengths take turns, so that drift affects all alike, and each keeps its least time.
int main(int count, char **words) {
  int lengths = count - 2, cases = pl_kernels * lengths;
  longest = strtol(words[count - 1], NULL, 10);
  Sample *best = calloc(cases, sizeof *best);
  FILE *out = fopen(words[1], "w");
  if (!best || !out)
    exit(EXIT_FAILURE);
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < cases; i++) {
      Sample sample =
          take_sample(pl_callers[i / lengths], strtol(words[2 + i % lengths], NULL, 10));
      if (round == 0 || sample.time < best[i].time)
        best[i] = sample;
    }
  for (int i = 0; i < cases; i++)
    fprintf(out, "%a %a\n", best[i].time, best[i].flops);
  free(best);
  return fclose(out) != 0;
}
