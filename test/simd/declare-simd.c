// Callers and callees of `declare simd` functions work together, whichever compiler built each.
// DEFINE: %{flags} = -O2 -fopenmp-simd -fverify-intermediate-code
// RUN: clang -O0 -DREFERENCE -c %s -o %t.reference.o
// RUN: pagelane-cc %{flags} -g -c %S/Inputs/declared.c -o %t.ours.o
// RUN: clang %{flags} -c %S/Inputs/declared.c -o %t.clang.o
// RUN: gcc -O2 -fopenmp-simd -ffp-contract=off -c %S/Inputs/declared.c -o %t.gcc.o
// RUN: %S/Inputs/run-callers %s %t
//
// RUN: llvm-nm -j --defined-only %t.ours.o | grep _ZGV > %t.ours.names
// RUN: llvm-nm -j --defined-only %t.gcc.o | grep _ZGV | diff - %t.ours.names
// RUN: pagelane-cc %{flags} -march=x86-64-v3 -S -emit-llvm %s -o - | FileCheck %s
// RUN: pagelane-cc %{flags} -S -emit-llvm %S/Inputs/declared.c -o - \
// RUN:   | FileCheck %s --check-prefix=DEFINED
// DEFINED-LABEL: define <8 x float> @_ZGVdN8vv_escape(<8 x float> %0, <8 x i32> %1)
// DEFINED-NOT: {{^[}]}}
// DEFINED: fcmp {{.*}} <8 x float>
#include "Inputs/declared.h"
#include "Inputs/twins.h"

// CHECK-LABEL: define {{.*}} @whole_and_masked(
// CHECK-DAG: call <8 x float> @_ZGVdN8vv_escape(
// CHECK-DAG: call <8 x float> @_ZGVdM8vv_escape(
// CHECK-DAG: call float @escape(
KERNEL(whole_and_masked) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    d->real_out[i] = escape(d->real[i], d->ints[i]);
    if (d->ints[i] % 3)
      d->real_out[i] += escape(0.1F * d->real[i], 9);
  }
}

// CHECK-LABEL: define {{.*}} @uniform_and_linear(
// CHECK: call <4 x double> @_ZGVdM4ulv_quotient(ptr
KERNEL(uniform_and_linear) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (d->real[i] != 0)
      d->real_out[i] = (float)quotient(d->ints, i + 2, (int)d->real[i]);
}

// CHECK-LABEL: define {{.*}} @not_linear(
// CHECK-NOT: @_ZGV
// CHECK: ret void
KERNEL(not_linear) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->real_out[i] = (float)quotient(d->ints, d->ints[i], 3);
}

// CHECK-LABEL: define {{.*}} @linear_until_it_wraps(
KERNEL(linear_until_it_wraps) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->real_out[i] = (float)quotient(d->ints, (i + 5) & 1023, 3);
}

KERNEL(never_in_a_branch) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (i < 99 || d->ints[i] > 9)
      put(&d->out[2L * i], -3, d->ints[i]);
}

KERNEL(narrow_and_wide) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    if (d->real[i] > -40)
      d->out[i] = (int)widen((signed char)d->real[i], (short)i, &d->ints[d->ints[i]]) +
                  low_byte(d->ints[i]);
}

KERNEL(given_length) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    for (int j = 0; j < d->ints[i] % 4; j++)
      d->out[i] += sixteen(j + i, d->real[i]);
}

KERNEL(variable_step) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    d->out[i] = stepped(3 * i, 3, 500 - i);
}

// CHECK: declare extern_weak <8 x float> @_ZGVdN8vv_escape(
