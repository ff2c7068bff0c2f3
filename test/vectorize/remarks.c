// Every loop gets a remark at its line, without -g, and one that stays scalar is still right.
// RUN: pagelane-cc -O2 -march=x86-64-v3 --stage=off -fverify-intermediate-code -Rpass=pagelane \
// RUN:   -Rpass-missed=pagelane -Rpass-analysis=pagelane-vectorize %s -o %t 2>&1 | FileCheck %s
// RUN: %t > %t.optimized
// RUN: pagelane-cc -O0 %s -o %t.O0 && %t.O0 | diff - %t.optimized
// RUN: pagelane-cc -O2 -march=x86-64-v3 -fsave-optimization-record -c %s -o %t.o
// RUN: FileCheck %s --check-prefix=RECORD < %t.opt.yaml
// RECORD: Pass: pagelane-vectorize
// RUN: pagelane-cc -O2 -fsanitize=undefined -Rpass-missed=pagelane -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UBSAN --implicit-check-not='count up by one'
// UBSAN: not vectorized: it has run-time checks for undefined behaviour; compile without -fsanitize
#include <stdio.h>

void __pagelane_vp_loop(void);

int a[100], b[100];

__attribute__((noinline)) long carried(long n) {
  long sum = 0;
  for (long i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} not vectorized: a variable carries a value
    __pagelane_vp_loop();
    sum += i;
  }
  return sum;
}

__attribute__((noinline)) void irregular(long n) {
  for (long i = 1; i < n; i *= 2) {
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} not vectorized: it does not count up by one
    __pagelane_vp_loop();
    a[i] = 5;
  }
  for (long i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} not vectorized: its body leaves the loop
    __pagelane_vp_loop();
    if (a[i])
      break;
    b[i] = 7;
  }
}

__attribute__((noinline)) void unfit(long n) {
  for (long i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} variable length; {{.*}} (line [[#@LINE+2]])
    __pagelane_vp_loop();
    int squares[i + 1];
    for (long j = 0; j <= i; j++)
      squares[j] = j * j;
    b[i] += squares[i / 2];
  }
  for (long i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} not vectorized: lanes would reorder its calls
    __pagelane_vp_loop();
    printf("%d ", a[i]);
    printf("%d\n", b[i]);
  }
}

static int next_ticket(void) {
  static int tickets;
  return tickets++;
}

__attribute__((noinline)) void stateful(long n) {
  for (long i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} not vectorized: it updates a variable that all
    __pagelane_vp_loop();
    b[i] += next_ticket();
  }
}

__attribute__((noinline)) void gathering(long n) {
  for (long i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} not vectorized: its inner loop mostly gathers
    __pagelane_vp_loop();
    int sum = 0;
    for (int k = a[i]; k < a[i + 1]; k++)
      sum += a[a[k]];
    b[i] = sum;
  }
  for (long i = 0; i < n; i++) {
    // CHECK-DAG: remarks.c:[[#@LINE+3]]:{{.*}} vectorized loop: 8 lanes, {{[0-9]}} vector
    // CHECK-DAG: remarks.c:[[#@LINE+3]]:{{.*}} lanes gather from addresses that are not adjacent
    // CHECK-DAG: remarks.c:[[#@LINE+2]]:{{.*}} call runs lane by lane
    __pagelane_vp_loop();
    printf("%d\n", a[b[i]]);
  }
}

int main(void) {
  irregular(40);
  stateful(40);
  unfit(40);
  gathering(40);
  printf("%ld\n", carried(40));
}
