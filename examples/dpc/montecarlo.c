// The C twin of montecarlo.dpc, with the generator of dpc_random.
#include "example.h"

#include <math.h>
#include <stdint.h>

static const double spot = 100, strike = 100, interest = 0.05, volatility = 0.2;
enum { SEED = 2024 };

static const uint64_t golden = 0x9e3779b97f4a7c15;

static uint64_t split_mix(uint64_t z) {
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static double uniform(uint64_t stream, int n) {
  return (int64_t)(split_mix(stream + golden * n) >> 12) * 0x1p-52;
}

static double normal(uint64_t stream, int n) {
  return sqrt(-2 * log(1 - uniform(stream, 2 * n))) * cos(2 * M_PI * uniform(stream, 2 * n + 1));
}

int main(int argc, char **argv) {
  int count = argument(argc, argv, 1, 100000), dates = argument(argc, argv, 2, 52);
  double *payoff = allocate(count, sizeof *payoff);
  double drift = (interest - volatility * volatility / 2) / dates;
  double spread = volatility / sqrt(dates);

  double start = now(), total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (int path = 0; path < count; path++) {
    uint64_t stream = split_mix(split_mix(SEED + golden) + golden * path);
    double price = spot, sum = 0;
    for (int date = 0; date < dates; date++) {
      price *= exp(drift + spread * normal(stream, date));
      sum += price;
    }
    payoff[path] = fmax(sum / dates - strike, 0);
    total += payoff[path];
  }
  print_time_since(start);

  printf("price %.10g\n", exp(-interest) * total / count);
}
