// Lanes are refilled only where trip counts differ, and never past a store to what they load.
// RUN: pagelane-cc -O2 -fopenmp-simd -march=x86-64-v3 -fverify-intermediate-code %s -o %t && %t
// RUN: pagelane-cc -O2 -fopenmp-simd -march=native -fverify-intermediate-code %s -o %t && %t
#include <assert.h>
#include <stdlib.h>

enum { COUNT = 9000, DISTANCE = 300 };

static int trips[COUNT + DISTANCE], results[COUNT], furthest, lag;

// Under this name it has no effect, as far as the compiler knows.
__attribute__((const)) int watched(int i) __asm__("watch");

__attribute__((weak)) int watch(int i) {
  furthest = i > furthest ? i : furthest;
  lag = furthest - i > lag ? furthest - i : lag;
  return i;
}

static int churn(int i, int count) {
  unsigned x = i;
  for (int k = 0; k < count; k++)
    x = x * 2654435761U + watched(i + (k >> 20));
  return (int)(x >> 25);
}

__attribute__((noinline)) long churn_all(const int *from, int *to, int n, int *last) {
  long sum = 0;
  int result = 0;
#pragma omp simd reduction(+ : sum) lastprivate(result)
  for (int i = 0; i < n; i++) {
    to[i] = result = churn(i, from[i]);
    sum += result;
  }
  *last = result;
  return sum;
}

// Whether some iteration went on after one far beyond it had begun.
static int refills(int *to, int n) {
  static int before[COUNT];
  for (int i = 0; i < n; i++)
    before[i] = trips[i];
  int last;
  *(volatile int *)&furthest = *(volatile int *)&lag = 0;
  long sum = churn_all(trips, to, n, &last);
  int seen = *(volatile int *)&lag;
  for (int i = 0; i < n; i++) {
    assert(to[i] == churn(i, to == trips ? before[i] : trips[i]));
    sum -= to[i];
  }
  assert(!sum && last == to[n - 1]);
  return seen > 256;
}

__attribute__((noinline)) void follow_links(int *a, const int *links, int n) {
#pragma omp simd
  for (int i = DISTANCE; i < n; i++)
    a[i] = churn(i, a[links[i]]);
}

static void check_links(void) {
  static int links[COUNT];
  for (int i = DISTANCE; i < COUNT; i++)
    links[i] = i - DISTANCE;
  follow_links(trips, links, COUNT);
  for (int i = DISTANCE; i < COUNT; i++)
    assert(trips[i] == churn(i, trips[links[i]]));
}

static void draw_trips(int least, int spread) {
  for (int i = 0; i < COUNT; i++)
    trips[i] = least + (rand() % 8 ? 0 : spread);
}

int main(void) {
  draw_trips(5, 200);
  assert(refills(results, COUNT));
  assert(!refills(results, 100));
  assert(refills(trips, COUNT));
  draw_trips(5, 200);
  assert(!refills(trips + DISTANCE, COUNT));
  draw_trips(5, 200);
  check_links();
  draw_trips(100, 3);
  assert(!refills(results, COUNT));
  draw_trips(1, 1);
  assert(!refills(results, COUNT));
}
