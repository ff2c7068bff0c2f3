// Each kind of address gets the cheapest access that is right for it.
// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -march=x86-64-v3 \
// RUN:   -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='pagelane-vectorize<set=vector.length=4>' -S %t.ll | FileCheck %s
void __pagelane_vp_loop(void);

// CHECK-LABEL: @uniform_and_consecutive(
// CHECK: [[SCALE:%.*]] = load double, ptr %scale
// CHECK: insertelement <4 x double> poison, double [[SCALE]]
// CHECK: masked.step{{.*}}:
// CHECK: call <4 x double> @llvm.masked.load.v4f64
// CHECK: call void @llvm.masked.store.v4f64
// CHECK: full.step{{.*}}:
// CHECK-NEXT: phi i64
// CHECK-NOT: load double
// CHECK: load <4 x double>
// CHECK: store <4 x double>
void uniform_and_consecutive(double *a, const double *scale, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] *= *scale;
  }
}

// CHECK-LABEL: @strided(
// CHECK-NOT: gather
// CHECK: @llvm.masked.load.v8f64{{.*}} <i1 true, i1 false, i1 true, i1 false,
// CHECK: shufflevector {{.*}} <i32 0, i32 2, i32 4, i32 6>
void strided(double *a, const double *b, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] = b[2 * i];
  }
}

// CHECK-LABEL: @int_index_is_checked(
// CHECK: usual{{.*}}:
// CHECK: load <4 x double>
// CHECK: rare{{.*}}:
// CHECK: @llvm.masked.gather
void int_index_is_checked(double *a, const double *b, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] = b[(int)i];
  }
}

// CHECK-LABEL: @byte_index_is_gathered(
// CHECK-NOT: load <4 x double>
// CHECK: load volatile i64
// CHECK-NOT: load <4 x double>
void byte_index_is_gathered(double *a, const double *b, long n) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    a[i] = b[(unsigned char)i];
  }
}

// CHECK-LABEL: @private_array_is_interleaved(
// CHECK: alloca [512 x i8]
// CHECK-NOT: call {{.*}}@llvm.masked.{{gather|scatter}}
// CHECK: ret void
void private_array_is_interleaved(double *a, long n, int count) {
  for (long i = 0; i < n; i++) {
    __pagelane_vp_loop();
    double powers[16];
    powers[0] = a[i];
    for (int j = 1; j < count; j++)
      powers[j] = powers[j - 1] * a[i];
    a[i] = powers[count / 2];
  }
}
