// The C twin of ranking.dpc.
#include "shuffle.h"

static long *next, *shortcut[2], *rank[2];

static void jump(long count, const long *restrict shortcuts, const long *restrict ranks,
                 long *restrict new_shortcuts, long *restrict new_ranks) {
#pragma omp parallel for simd
  for (long i = 0; i < count; i++) {
    new_ranks[i] = ranks[i] + ranks[shortcuts[i]];
    new_shortcuts[i] = shortcuts[shortcuts[i]];
  }
}

static const long *rank_list(long count) {
#pragma omp parallel for simd
  for (long i = 0; i < count; i++) {
    shortcut[0][i] = next[i];
    rank[0][i] = next[i] != i;
  }
  int side = 0;
  for (long span = 1; span < count; span *= 2, side = !side)
    jump(count, shortcut[side], rank[side], shortcut[!side], rank[!side]);
  return rank[side];
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1, 100000), rounds = argument(argc, argv, 2, 1);
  long **arrays[] = {&next, &shortcut[0], &shortcut[1], &rank[0], &rank[1]};
  for (int array = 0; array < 5; array++)
    *arrays[array] = allocate(count, sizeof(long));
  int *order = shuffled(count);
  for (int i = 0; i < count; i++)
    next[order[i]] = order[i + 1 < count ? i + 1 : i];
  free(order);

  double start = now();
  const long *ranks = rank[0];
  for (int round = 0; round < rounds; round++)
    ranks = rank_list(count);
  print_time_since(start);

  long checksum = 0;
  for (long i = 0; i < count; i++)
    checksum += ranks[i] ^ i;
  printf("node 0 has rank %ld, checksum %ld\n", ranks[0], checksum);
}
