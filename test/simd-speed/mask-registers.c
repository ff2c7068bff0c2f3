// On AVX-512, a short divergent loop with a choice runs no more vectors than it has masks for.
// RUN: pagelane-cc -O2 -march=znver4 -fopenmp-simd -Rpass=pagelane -c %s -o %t.o 2>&1 | FileCheck %s

void halve_or_grow(int n, unsigned *values) {
  // CHECK: remark: vectorized loop: 16 lanes, 3 vectors in flight
#pragma omp simd
  for (int i = 0; i < n; i++) {
    unsigned count = 0;
    for (unsigned x = values[i]; x > 1; count++)
      x = x & 1 ? 3 * x + 1 : x >> 1;
    values[i] = count;
  }
}
