// With --parallel, large nests run on threads with the same bits, also where the program has
// threads of its own. Without it, the program needs no libomp.
// RUN: clang-22 -O2 -mavx2 -mfma -fopenmp %s -lm -o %t.clang && %t.clang > %t.expected
// RUN: pagelane-cc -O2 -mavx2 -mfma -fopenmp --parallel --set=cache.size=16K -Rpass=pagelane-stage \
// RUN:   %s -o %t 2>&1 | FileCheck %s
// RUN: for threads in 1 2 5; do OMP_WAIT_POLICY=passive OMP_NUM_THREADS=$threads %t 2> %t.$threads \
// RUN:   | diff - %t.expected || exit; done
// RUN: grep -x '1 threads after small nests, 1 after large ones' %t.1
// RUN: grep -x '1 threads after small nests, 5 after large ones' %t.5
// RUN: pagelane-cc -O2 -mavx2 -mfma %s -o %t.serial
// RUN: llvm-readelf --needed-libs %t.serial | FileCheck %s --check-prefix=SERIAL
// SERIAL-NOT: libomp
// SERIAL: libc.so
// SERIAL-NOT: libomp

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 9, LARGE = 203, USERS = 3 };

#define NEST __attribute__((noinline)) static void

NEST product(int n, double (*c)[n], double (*a)[n]) {
  // CHECK-DAG: threads.c:[[@LINE+1]]:{{.*}} staged nest: {{.*}}; on threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i][k] * a[j][k];
      c[i][j] = 0.01 * sum + 0.5 * c[i][j];
    }
}

NEST eliminate(int n, double (*a)[n]) {
  // CHECK-DAG: threads.c:[[@LINE+1]]:{{.*}} staged nest: {{.*}}; on threads
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      a[i][k] /= a[k][k];
      for (int j = k + 1; j < n; j++)
        a[i][j] -= a[i][k] * a[k][j];
    }
}

NEST relax(int n, double (*a)[n]) {
  // CHECK-DAG: threads.c:[[@LINE+1]]:{{.*}} staged nest: {{.*}}; on threads
  for (int t = 0; t < n / 4; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
}

// One thread would gain nothing from staging this.
NEST take_logarithms(int n, double (*c)[n], double (*a)[n]) {
  // CHECK-DAG: threads.c:[[@LINE+1]]:{{.*}} staged nest: {{.*}}; on threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i][j] = log(a[i][j]);
}

static uint64_t run_all(int n) {
  double (*a)[n] = malloc(sizeof *a * 3 * n), (*c)[n] = a + n;
  for (int i = 0; i < 2 * n * n; i++)
    a[i / n][i % n] = 1.0 / (1 + i % 97) + (i / n % n == i % n) * n;
  product(n, c, a);
  eliminate(n, c);
  relax(n, c);
  uint64_t sum = 0, bits;
  // Whichever thread meets the zero, the caller sees the error.
  for (int row = 0; row < n; row += 8) {
    a[row][0] = errno = 0;
    take_logarithms(n, c + n, a);
    a[row][0] = 1;
    sum += errno == ERANGE;
  }
  for (int i = 0; i < 3 * n * n; i++) {
    memcpy(&bits, &a[i / n][i % n], sizeof bits);
    sum = (sum ^ sum >> 29 ^ bits) * 0x9E3779B97F4A7C15U;
  }
  free(a);
  return sum;
}

static void *run_large(void *sum) {
  *(uint64_t *)sum = run_all(LARGE);
  return NULL;
}

static size_t count_threads(void) {
  glob_t tasks;
  if (glob("/proc/self/task/*", 0, NULL, &tasks))
    abort();
  size_t count = tasks.gl_pathc;
  globfree(&tasks);
  return count;
}

int main(void) {
  uint64_t sums[2 + 2 * USERS] = {run_all(SMALL)};
  size_t after_small = count_threads();
  run_large(&sums[1]);
  (void)fprintf(stderr, "%zu threads after small nests, %zu after large ones\n", after_small,
                count_threads());
  pthread_t users[USERS];
  for (int i = 0; i < USERS; i++)
    pthread_create(&users[i], NULL, run_large, &sums[2 + i]);
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < USERS; i++)
    run_large(&sums[2 + USERS + i]);
  for (int i = 0; i < USERS; i++)
    pthread_join(users[i], NULL);
  for (int i = 0; i < 2 + 2 * USERS; i++)
    printf("%016llx\n", (unsigned long long)sums[i]);
}
