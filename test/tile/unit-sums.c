// Lanes share a total where its order cannot matter. Elsewhere they only compute what it takes in.
// RUN: %run_on_unit | FileCheck %s
// RUN: pagelane-cc -O2 --machine=ap1000 -ffast-math -Rpass=pagelane-stage -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAST

#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 300 };

#define TOTAL(name, Type, start, step)                                                             \
  __attribute__((noinline)) static Type name(int n, const int *x) {                                \
    Type s = start;                                                                                \
    for (int i = 0; i < n; i++)                                                                    \
      step;                                                                                        \
    return s;                                                                                      \
  }

// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(sum, long, 7, s += x[i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(near_limit, int, INT_MIN + 1000, s = s - x[i] + x[i] / 2 * 2)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(positives, int, 0, if (x[i] > 0) s++)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(greatest, int, -5000, if (x[i] > s) s = x[i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(least, unsigned, UINT_MAX, s = s < (unsigned)x[i] ? s : x[i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(parity, int, 1, s ^= x[i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(product, unsigned, 1, s *= x[i] | 1)

// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged
TOTAL(two_operators, unsigned, 1, s = s * 3 + x[i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged
TOTAL(subtracted, int, 1, s = x[i] - s)
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged
TOTAL(tested, int, 1, if (s < 500) s += x[i])
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} nest not staged
TOTAL(restarted, int, 1, s = x[i] > 900 ? 0 : s + x[i])

// CHECK-DAG: :[[#@LINE+3]]:{{.*}} nest not staged
// FAST: :[[#@LINE+2]]:{{.*}} staged nest: one pass over i; i in lanes
static double reals[COUNT];
TOTAL(real, double, 0, s += reals[i])

// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(in_order, double, 0.1, s += 1 / (x[i] * 0.3 + 0.1))
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
TOTAL(largest, double, 0, s = fmax(s, x[i] / (i + 0.5)))

__attribute__((noinline)) static double relax(int n, double *to, const int *x) {
  double residual = 0;
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
  for (int i = 1; i < n - 1; i++) {
    double mean = (x[i - 1] * 0.7 + x[i + 1] * 0.3) / 3, change = mean - to[i];
    residual += change * change;
    to[i] = mean;
  }
  return residual;
}

__attribute__((noinline)) static void in_memory(int n, int *total, const int *x) {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest: one pass over i; i in lanes
  for (int i = 0; i < n; i++)
    *total += x[i];
}

int main(void) {
  int x[COUNT], total = 3;
  for (int i = 0; i < COUNT; i++)
    x[i] = i * i * 37 % 2001 - 1000;
  for (int n = 0; n <= COUNT; n += 1 + n / 2) {
    printf("%ld %d %d %d %u %d %u\n", sum(n, x), near_limit(n, x), positives(n, x), greatest(n, x),
           least(n, x), parity(n, x), product(n, x));
    printf("%u %d %d %d %a\n", two_operators(n, x), subtracted(n, x), tested(n, x), restarted(n, x),
           real(n, x));
    printf("%a %a %a\n", in_order(n, x), largest(n, x), relax(n, reals, x));
    in_memory(n, &total, x);
    in_memory(n, &x[n / 2], x);
    printf("%d %d\n", total, x[n / 2]);
    x[n / 2] %= 1000;
  }
}
