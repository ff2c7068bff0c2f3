// Neither address randomization, nor the environment, nor the program's name changes a count.
// RUN: pagelane-cc -O0 -fopenmp --machine=scima-cache %s -o %t
// RUN: cp %t %t-under-a-longer-name
// RUN: pagelane run --report=%t.first %t 3000
// RUN: for size in 1 50 333 5000; do \
// RUN:   env PADDING=$(seq -s. $size) PAGELANE_REPORT=%t.$size %t-under-a-longer-name 3000 && \
// RUN:   cmp %t.first %t.$size || exit 1; done
//
// Nor does the file of libomp's that a killed process with the same number has left.
// RUN: env PAGELANE_REPORT=%t.stale bash -c 'file=/dev/shm/__KMP_REGISTERED_LIB_$$_$UID; \
// RUN:   echo 0x1000-cafe0000-libomp.so > $file && truncate -s 1024 $file && exec "$0" 3000' %t
// RUN: cmp %t.first %t.stale

#include <stdlib.h>

static double global[3000];

// This runs on the system's stack.
__attribute__((constructor)) static void prepare(void) {
  double early[3001];
  for (int i = 0; i <= 3000; i += 3)
    global[i % 3000] = early[i] = 0;
}

int main(int count, char **arguments) {
  int n = 0;
  for (const char *digit = arguments[count - 1]; *digit; digit++)
    n = 10 * n + *digit - '0';
  double local[n], *small = calloc(n, sizeof *small), *large = calloc(n * 64, sizeof *large);
#pragma omp parallel for
  for (int round = 0; round < 4; round++)
    for (int i = 0; i < n; i++)
      local[i * 7 % n] = global[i] + small[i] + large[i * 64];
  free(small);
  free(large);
  return local[0] != 0;
}
