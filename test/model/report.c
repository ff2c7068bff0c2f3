// The summary and the JSON report, with nests and arrays named although there is no -g.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: pagelane-cc -O0 --machine=scima %s -o program
// RUN: env PAGELANE_REPORT=report.json ./program 2>&1 | count 0
// RUN: FileCheck %s < report.json
// RUN: pagelane-cc -O2 -fverify-intermediate-code --machine=scima --stage=off %s -o program
// RUN: env PAGELANE_REPORT=report.json ./program
// RUN: python3 -m json.tool report.json | FileCheck %s
// RUN: ./program 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: env PAGELANE_REPORT=missing/report.json not ./program 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOST
// RUN: ls | count 2

// SUMMARY: pagelane: scima: {{[0-9]+}} cycles, {{.*}} s, 3000 flops
// SUMMARY-NEXT: processor
// SUMMARY-NEXT: latency stalls
// SUMMARY-NEXT: throughput stalls
// LOST: error: cannot write the report '{{.*}}missing/report.json': No such file or directory

// CHECK: "version": "{{[0-9.]+}}",
// CHECK-NEXT: "machine": "scima",
// CHECK-NEXT: "cycles":
// CHECK-NEXT: "seconds":
// CHECK-NEXT: "cpu_cycles":
// CHECK-NEXT: "latency_stall_cycles":
// CHECK-NEXT: "throughput_stall_cycles":
// CHECK-NEXT: "offchip_bytes":
// CHECK-NEXT: "cache_accesses":
// CHECK-NEXT: "cache_misses":
// CHECK-NEXT: "page_loads": 1,
// CHECK-NEXT: "page_stores": 0,
// CHECK-NEXT: "onchip_peak_bytes": 800,
// CHECK-NEXT: "flops": 3000,
// CHECK-NEXT: "vector_flops": 0,
// CHECK-NEXT: "vector_cycles": 0,
// CHECK-NEXT: "mean_vector_length": 0.0,
// CHECK-NEXT: "vectorization_ratio": 0.0,
// CHECK-NEXT: "speed_ratio": 1.0,
// CHECK-NEXT: "overall_gain": 1.0,
// CHECK-NEXT: "vector_share": 0.0,
// CHECK-NEXT: "more_pipes": [],
// CHECK-NEXT: "nodes": 1,
// CHECK-NEXT: "messages": 0,
// CHECK-NEXT: "message_bytes": 0,
// CHECK-NEXT: "comm_cycles": 0,
// CHECK-NEXT: "comm_seconds": 0.0,
// CHECK-NEXT: "nests": [

#include <scm.h>
#include <unistd.h>

double table[1000], other[1000];

// A function without loops counts toward the nest that calls it.
__attribute__((noinline)) static double square(double x) { return x * x; }

// CHECK: "file": "{{.*}}report.c",
// CHECK-NEXT: "line": [[@LINE+7]],
// CHECK-NEXT: "function": "add_squares",
// CHECK-DAG: "name": "from"
// CHECK-DAG: "name": "to"
// CHECK: "onchip_peak_bytes": 0,
// CHECK-NEXT: "flops": 2000,
__attribute__((noinline)) void add_squares(double *to, const double *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] += square(from[i]);
}

int main(void) {
  add_squares(table, other, 1000);
  double *piece = scm_alloc(800), sum = 0;
  scm_page_load(piece, table, 800, 800, 0);
  scm_wait(piece);
  // CHECK: "line": [[@LINE+5]],
  // CHECK: "name": "piece"
  // CHECK: "onchip_peak_bytes": 800,
  // CHECK-NEXT: "flops": 1000,
  // CHECK-NOT: "function"
  for (int i = 0; i < 1000; i++)
    sum += piece[i % 100];
  scm_free(piece);
  return chdir("/") || sum != 0;
}
