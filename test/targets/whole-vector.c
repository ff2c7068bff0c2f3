// One binary runs as many iterations at once as the CPU's vectors hold.
// RUN: %S/Inputs/run-emulated sve %s %t | FileCheck %s -D#GROWTH=16
// RUN: %S/Inputs/run-emulated rvv %s %t | FileCheck %s -D#GROWTH=8
// CHECK: width [[#SHORTEST:]]{{$}}
// CHECK-NEXT: width [[#mul(SHORTEST,GROWTH)]]{{$}}
#include <stdio.h>

void __pagelane_vp_loop(void);

// Called so that it breaks the marker's promise: only an earlier step's stores are seen.
__attribute__((noinline)) void increment(int *to, const int *from, long count) {
  for (long i = 0; i < count; i++) {
    __pagelane_vp_loop();
    to[i] = from[i] + 1;
  }
}

int main(void) {
  static int steps[1025];
  increment(steps + 1, steps, 1024);
  int width = 0;
  while (steps[width + 1] == 1)
    width++;
  printf("width %d\n", width);
}
