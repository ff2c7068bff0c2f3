// The C twin of sieve.dpc, in which every number tests itself. A sieve that steps from multiple to
// multiple does far less work, and is the better program for a few cores.
#include "example.h"

int main(int argc, char **argv) {
  int limit = argument(argc, argv, 1, 1000000);
  char *is_prime = allocate(limit + 1, 1);

  double start = now();
  for (int number = 2; number <= limit; number++)
    is_prime[number] = 1;
  for (int prime = 2; prime <= limit / prime; prime++) {
    if (!is_prime[prime])
      continue;
#pragma omp parallel for simd
    for (int number = prime + 1; number <= limit; number++)
      if (is_prime[number] && number % prime == 0)
        is_prime[number] = 0;
  }
  long count = 0;
#pragma omp parallel for simd reduction(+ : count)
  for (int number = 0; number <= limit; number++)
    count += is_prime[number];
  print_time_since(start);

  printf("%ld primes up to %d\n", count, limit);
}
