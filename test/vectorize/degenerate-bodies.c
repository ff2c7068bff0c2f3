// Bodies that are empty, undefined, endless or never reached compile to valid code.
// RUN: clang -O2 -Xclang -disable-llvm-passes -w -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=pagelane-vectorize -S %t.ll | FileCheck %s --implicit-check-not=__pagelane_vp
// RUN: %opt -passes='default<O3>' -S %t.ll | FileCheck %s --implicit-check-not=__pagelane_vp
// CHECK: define {{.*}}@empty(
#include <stdlib.h>

void __pagelane_vp_loop(void);

#define LOOP(name, ...)                                                                            \
  void name(int *a, long n) {                                                                      \
    int *nowhere = NULL;                                                                           \
    for (long i = 0; i < n; i++) {                                                                 \
      __pagelane_vp_loop();                                                                        \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

LOOP(empty, )
LOOP(undefined, *nowhere = 1;)
LOOP(impossible, __builtin_unreachable();)
LOOP(fatal, abort();)
LOOP(endless, if (a[i]) for (;;) a[i]++;)
LOOP(stuck, for (;;){})
LOOP(assembly, __asm__("" : "+r"(a[i]));)
LOOP(atomic, a[i] = __atomic_fetch_add(&a[n], 1, __ATOMIC_RELAXED);)
LOOP(indirect, ((void (**)(long))a)[i](i);)
LOOP(complex_product, ((_Complex double *)a)[i] *= ((_Complex double *)a)[i];)
LOOP(own_vectors, typedef int Four __attribute__((vector_size(16))); ((Four *)a)[i] += 1;)
LOOP(computed_goto, static void *const to[] = {&&even, &&odd}; goto * to[i & 1]; even : a[i] = 0;
     odd : a[i]++;)

void unreached(int *a) {
  int never = 0;
  if (never)
    for (long i = 0; i < 9; i++) {
      __pagelane_vp_loop();
      a[i] = 0;
    }
  __pagelane_vp_loop();
}
