// Long chains get many vectors, unless their variables would not fit the registers. The tests
// beside this one run such loops.
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fopenmp-simd --stage=off -Rpass=pagelane -c %s \
// RUN:   -o %t.o 2>&1 | FileCheck %s

void long_chain(int n, int rounds, unsigned *values) {
  // CHECK: remark: vectorized loop: 8 lanes, 8 vectors in flight
#pragma omp simd
  for (int i = 0; i < n; i++) {
    unsigned x = values[i];
    for (int k = 0; k < rounds; k++)
      x = (x ^ x >> 7) * 77 + k;
    values[i] = x;
  }
}

void many_variables(int n, int rounds, unsigned *values) {
  // CHECK: remark: vectorized loop: 8 lanes, 3 vectors in flight
#pragma omp simd
  for (int i = 0; i < n; i++) {
    unsigned a = values[i], b = a + 1, c = a + 2, d = a + 3, e = a + 4;
    for (int k = 0; k < rounds; k++) {
      a += e;
      b ^= a;
      c += b;
      d ^= c;
      e += d;
    }
    values[i] = e;
  }
}
