// A file without DPC or directives compiles as in plain clang, and needs no library of ours.
// RUN: pagelane-cc -O0 -S -emit-llvm %s -o - > %t.ours
// RUN: clang -D__PAGELANE__ -O0 -S -emit-llvm %s -o - > %t.clang
// RUN: diff %t.ours %t.clang
// RUN: pagelane-cc -O2 -Wall -Werror %s -o %t && %t | FileCheck %s
// RUN: llvm-readelf --needed-libs %t | not grep 'sleef\|omp\|jansson'
// RUN: pagelane-cc -O2 -static %s -o %t && %t | FileCheck %s
// RUN: clang -fplugin=%clang_plugin %s -o %t && %t | FileCheck %s
#include <stdio.h>

int main(void) {
  int domain = __PAGELANE__, mono = 2, this = 3;
  // CHECK: 6
  printf("%d\n", domain + mono + this);
  return 0;
}
