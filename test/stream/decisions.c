// What is streamed, pinned or left to the cache, and the remarks that say so.
// DEFINE: %{cc} = pagelane-cc -O2 -fopenmp-simd -fverify-intermediate-code -fno-caret-diagnostics %s
// RUN: %{cc} --machine=scima -Rpass=pagelane-stage -Rpass-missed=pagelane-stage -c -o %t.o 2>&1 \
// RUN:   | grep -E 'streamed|pinned|left to' | FileCheck %s --implicit-check-not=remark:

// RUN: clang -O2 -S -emit-llvm %s -DPLAIN -fno-unroll-loops -fno-vectorize -o - \
// RUN:   | %opt -S -passes='pagelane-stage<machine=scima>' | FileCheck %s --check-prefix=IR

// RUN: %{cc} --machine=scima --stage=directives -S -emit-llvm -o - | not grep streams_open
// RUN: %{cc} --machine=scima-cache -S -emit-llvm -o - | not grep streams_open
// RUN: %{cc} -S -emit-llvm -o - | not grep streams_open

// IR-LABEL: @gather(
// IR: call i64 @__pagelane_streams_open(
// IR-DAG: call void @__pagelane_streams_seek(ptr {{.*}}, i64 0,
// IR-DAG: call void @__pagelane_streams_close(
void gather(int n, double *y, const double *x, const int *index) {
  // CHECK: :[[@LINE+3]]:3: remark: index: streamed through on-chip buffers
  // CHECK: :[[@LINE+2]]:3: remark: x: left to the cache: it is irregular and its size is unknown
  // CHECK: :[[@LINE+1]]:3: remark: y: streamed through on-chip buffers
  for (int i = 0; i < n; i++)
    y[i] = x[index[i]];
}

float small[5000], large[50000];

void tables(int n, float *restrict y, const int *index) {
  // CHECK-DAG: remark: index: streamed
  // CHECK-DAG: remark: small: pinned on chip
  // CHECK-DAG: remark: large: left to the cache: it is irregular and does not fit on chip
  // CHECK-DAG: remark: y: left to the cache: it is written only under a condition
  for (int i = 0; i < n; i++)
    if (y[i] < small[index[i]] + large[index[i]])
      y[i] = 0;
}

int most_common(int n, const unsigned short *keys) {
  int counts[8000] = {0}, most = 0;
  // CHECK: remark: keys: streamed
  // CHECK: remark: counts: pinned on chip
  for (int i = 0; i < n; i++) {
    int count = ++counts[keys[i]];
    most = count > most ? count : most;
  }
  return most;
}

// IR-LABEL: @sparse(
// IR: call void @__pagelane_streams_seek(ptr {{.*}}, i64 1,
double sparse(long n, const unsigned *start, const int *column, const double *x) {
  double sum = 0;
  // CHECK: remark: start: streamed
  // CHECK: remark: column: streamed
  // CHECK: remark: x: left to the cache
  for (long i = 0; i < n; i++)
    for (unsigned k = start[i]; k < start[i + 1]; k++)
      sum += x[column[k]];
  return sum;
}

void visit(double);

// IR-LABEL: @unknown_call(
// IR-NOT: call {{.*}}streams_open
void unknown_call(int n, const double *x) {
  // CHECK: :[[@LINE+1]]:3: remark: loop not streamed: it calls a function whose effects are unknown
  for (int i = 0; i < n; i++)
    visit(x[i]);
}

#ifndef PLAIN
void exempt(int n, double *y, const double *x, const int *index) {
#pragma scm off
  for (int i = 0; i < n; i++)
    y[i] = x[index[i]];
#pragma scm begin(x, 512, 0)
#pragma scm load(x, 0, 512)
  for (int i = 0; i < n; i++)
    y[i] += x[index[i] & 511];
#pragma scm end(x)
}

void exempt_lanes(int n, double *y, const double *x, const int *index) {
#pragma scm off
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[i] = x[index[i]] > 0 ? x[index[i]] : 0;
}

// A tiled nest keeps its original as it is.
void tiled(int n, double *y, const double *x) {
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}
#endif
