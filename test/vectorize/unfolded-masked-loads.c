// A masked load stays an instruction of its own. Once LLVM has folded it into an operation under
// the same mask, it may take it out again without the mask, and read beyond the array.
// RUN: pagelane-cc -O2 -march=x86-64-v4 -fverify-intermediate-code -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{(vmulpd|vpmulld).*\(.*\{%k}}'
// RUN: pagelane-cc -O2 --target=aarch64-linux-gnu -march=armv9-a -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=SVE --implicit-check-not=llvm.arithmetic.fence
// SVE: llvm.masked.load.nxv

void __pagelane_vp_loop(void);

// CHECK-LABEL: reals:
// CHECK: vmovupd {{.*}}({{.*}} {%k{{.}}} {z}
void reals(long n, double *to, const double *from, double factor) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    to[i] = to[i] > 0 ? factor * from[i] : factor;
  }
}

// CHECK-LABEL: integers:
// CHECK: vmov{{.*}}({{.*}} {%k{{.}}} {z}
void integers(long n, int *to, const int *from, int factor) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    to[i] = to[i] > 0 ? factor * from[i] : factor;
  }
}
