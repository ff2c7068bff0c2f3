// On a port, each page intrinsic gets the module's settings, and a nest asks before it runs.
// RUN: pagelane-cc -O2 --machine=zynq7000 --set=onchip.reserved=1K -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s
// CHECK: @pagelane.port = {{.*}} { i32 261120, i32 16384, ptr null }
// CHECK-DAG: call void @__pagelane_port_load(ptr {{.*}}, i32 64, i32 8, i32 24, ptr @pagelane.port)
// CHECK-DAG: call void @__pagelane_port_wait(ptr {{.*}}, ptr @pagelane.port)
// CHECK: call i32 @__pagelane_band_suits_port(
// CHECK: call void @__pagelane_band_run_on_port(
// CHECK-LABEL: define {{.*}} @add.kernel(
// CHECK-NOT: phi i64
// CHECK: phi i32
// CHECK-NOT: phi i64

// A band cannot be described to a big-endian target, and the lanes of 32-bit Arm lose tiny numbers.
// RUN: pagelane-cc -O2 --machine=zynq7000 --target=armeb-none-eabi -S %s -o - | not grep band_run
// RUN: pagelane-cc -O2 --machine=zynq7000 --set=vector.length=4 --target=arm-none-eabihf \
// RUN:   -mcpu=cortex-a9 -mfpu=neon -S %s -o - | FileCheck %s --check-prefix=NEON
// NEON-NOT: vadd.f32 q
// NEON: band_run_on_port
// NEON-NOT: vadd.f32 q
#include <scm.h>

void gather(void *onchip, const void *memory) {
  scm_page_load(onchip, memory, 64, 8, 24);
  scm_wait(onchip);
}

void add(int n, float *to, const float *from) {
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}
