// The marker never reaches the linker, and no pass runs twice, however the compiler is called.
// DEFINE: %{both} = -fpass-plugin=%build/lib/libPagelanePasses.so -fplugin=%clang_plugin
// DEFINE: %{ir} = -S -emit-llvm -o - %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not=__pagelane_vp

// RUN: pagelane-cc -O0 %{ir} | %{check} --check-prefix=SCALAR
// RUN: pagelane-cc -O2 --vectorize=off %{ir} | %{check} --check-prefix=SCALAR
// RUN: pagelane-cc -O2 -DATTRIBUTE=optnone %{ir} | %{check} --check-prefix=SCALAR
// RUN: clang -O2 %{both} -fplugin-arg-pagelane-vectorize=off %{ir} | %{check} --check-prefix=SCALAR
// SCALAR-NOT: x double>
// SCALAR: fdiv double
// SCALAR-NOT: x double>

// RUN: pagelane-cc -O1 %{ir} | %{check} --check-prefix=VECTOR
// RUN: pagelane-cc -Os -g %{ir} | %{check} --check-prefix=VECTOR
// RUN: pagelane-cc -O2 -flto %{ir} | %{check} --check-prefix=VECTOR
// RUN: pagelane-cc -O3 -flto=thin %{ir} | %{check} --check-prefix=VECTOR
// RUN: pagelane-cc -O2 -fsanitize=address,undefined -fverify-intermediate-code %{ir} \
// RUN:   | %{check} --check-prefix=ANY
// VECTOR: fdiv <2 x double>
// ANY: fdiv

// RUN: clang -O2 %{both} -Rpass=pagelane-vectorize -c %s -o %t.o 2>&1 | grep remark: | count 1
void __pagelane_vp_loop(void);

#ifndef ATTRIBUTE
#define ATTRIBUTE used
#endif

__attribute__((ATTRIBUTE)) void invert(double *a, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] = 1 / a[i];
  }
}
