// SVE and RISC-V V get scalable vectors, a predicated tail, and their own gathers and division.
// RUN: pagelane-cc --target=aarch64-linux-gnu -march=armv8-a+sve -O2 -S -emit-llvm %s -o - \
// RUN:   -Rpass=pagelane -Rpass-missed=pagelane 2>%t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: pagelane-cc --target=riscv64-linux-gnu -march=rv64gcv -O2 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s
// RUN: pagelane-cc --target=aarch64-linux-gnu -march=armv8-a+sve -O2 -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=SVE
// RUN: pagelane-cc -target aarch64-linux-gnu -O2 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=NEON --implicit-check-not='<vscale'
void __pagelane_vp_loop(void);

// CHECK-LABEL: @look_up(
// CHECK-DAG: @llvm.get.active.lane.mask.nxv4i1
// CHECK-DAG: @llvm.masked.load.nxv4i32
// CHECK-DAG: @llvm.masked.gather.nxv4i32
// CHECK-DAG: sdiv <vscale x 4 x i32>
// CHECK-DAG: @llvm.masked.store.nxv4i32
// SVE-LABEL: look_up:
// SVE-DAG: whilelo
// SVE-DAG: ld1w {{.*}}, sxtw #2]
// SVE-DAG: sdiv{{r?}} z
// NEON: store <4 x i32>
// REMARK: :[[#@LINE+3]]:{{.*}} vectorized loop: vscale x 4 lanes
void look_up(int *out, const int *table, const int *keys, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    out[i] = table[keys[i]] / keys[i];
  }
}

// CHECK-LABEL: @high_halves(
// CHECK-NOT: <vscale
// CHECK: mul {{.*}}<{{[24]}} x i128>
// CHECK-NOT: <vscale
// CHECK: ret void
// REMARK: :[[#@LINE+4]]:{{.*}} only the shortest vector length: scalable vectors lack this type
void high_halves(unsigned long *a, unsigned long factor, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] = (unsigned __int128)a[i] * factor >> 64;
  }
}
