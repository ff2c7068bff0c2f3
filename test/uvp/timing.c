// Instructions written by hand, and their cycles worked out by hand. No time passes between them.
// RUN: clang -O1 -I%root -c %s -o %t.o
// RUN: echo 'int check(void); int main(void) { return check(); }' > %t.c
// RUN: pagelane-cc --machine=ap1000 %t.c %t.o -o %t && %t | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: pagelane-cc --machine=ap1000 --set=vector.pipes=2 --set=vector.ports=2 %t.c %t.o -o %t
// RUN: %t | FileCheck %s --check-prefixes=CHECK,TWO
// RUN: pagelane-cc --machine=ap1000 --set=memory.latency=100 --set=memory.bandwidth=4 %t.c %t.o -o %t
// RUN: %t | FileCheck %s --check-prefixes=CHECK,BUS
#include "config/uvp.h"

#include <stdio.h>

uint64_t __pagelane_model_issue(uint64_t low, uint64_t high, uint64_t value, const char *where);
void __pagelane_model_read(const void *address, size_t size, int64_t cycles, const char *where);
int64_t __pagelane_model_cycles(void);
extern int64_t __pagelane_model_operations;

#define V(n) {FILE_VECTOR, n}
#define M(n) {FILE_MASK, n}
#define S(n) {FILE_SCALAR, n}
#define ISSUE(value, ...) issue((UvpInstruction){__VA_ARGS__}, (uint64_t)(value))
#define REAL(opcode, to, ...) ISSUE(0, opcode, UVP_DOUBLE, .result = to, .operands = {__VA_ARGS__})

static uint64_t issue(UvpInstruction instruction, uint64_t value) {
  UvpWords encoded = {instruction};
  return __pagelane_model_issue(encoded.words[0], encoded.words[1], value, "timing.c");
}

static int64_t start;

static void print_time(const char *name) {
  int64_t now = __pagelane_model_cycles();
  printf("%s: %lld\n", name, (long long)(now - start));
  start = now;
}

static double a[100], b[100];

static void time_pipes(void) {
  // ONE: one addition: 108
  // TWO: one addition: 58
  REAL(UVP_VADD, V(0), V(1), V(2));
  print_time("one addition");
  // ONE: same pipe: 216
  REAL(UVP_VADD, V(0), V(1), V(2));
  REAL(UVP_VSUB, V(3), V(1), V(2));
  print_time("same pipe");
  // ONE: other pipes: 108
  REAL(UVP_VADD, V(0), V(1), V(2));
  REAL(UVP_VMUL, V(3), V(1), V(2));
  print_time("other pipes");
  // ONE: chained: 116
  REAL(UVP_VMUL, V(3), V(1), V(2));
  REAL(UVP_VADD, V(0), V(3), V(2));
  print_time("chained");
  // ONE: behind a division: 816
  REAL(UVP_VDIV, V(3), V(1), V(2));
  REAL(UVP_VADD, V(0), V(3), V(2));
  print_time("behind a division");
  // The product's first result may arrive when the addition has read its last operand.
  // ONE: overwritten: 200
  REAL(UVP_VADD, V(0), V(1), V(2));
  REAL(UVP_VMUL, V(1), V(3), V(3));
  print_time("overwritten");
  // ONE: single: 58
  ISSUE(0, UVP_VADD, UVP_SINGLE, .result = V(0), .operands = {V(1), V(2)});
  print_time("single");
}

static void time_memory(void) {
  // ONE: two loads: 216
  // TWO: two loads: 58
  // BUS: two loads: 616
  REAL(UVP_VLD, V(0), S(0));
  REAL(UVP_VLD, V(1), S(1));
  print_time("two loads");
  // The processor runs on past a store, until it reads what that writes.
  // ONE: ran on: 0, then 108
  // TWO: ran on: 0, then 58
  int64_t before = __pagelane_model_operations;
  ISSUE(0, UVP_VST, UVP_DOUBLE, .operands = {S(1), {0}, V(0)});
  __pagelane_model_read(a, 0, 0, "");
  printf("ran on: %lld", (long long)(__pagelane_model_operations - before));
  __pagelane_model_read(b + 50, sizeof *b, 0, "");
  printf(", then %lld\n", (long long)(__pagelane_model_operations - before));
  print_time("store");
}

// CHECK: mask: 1 for false, 0 for true; sum 4900
// The sum shares the adder with the comparison, which chains on the sequence: 8 + 108 + 132.
// ONE: sum: 248
static void check_masks(void) {
  ISSUE(0, UVP_SSET, .result = S(2));
  ISSUE(50, UVP_SSET, .result = S(3));
  ISSUE(1, UVP_SSET, .result = S(4));
  ISSUE(0, UVP_VSEQ, 64, .result = V(0), .operands = {S(2), S(4)});
  ISSUE(0, UVP_VCMP, 64, .detail = UVP_LESS | UVP_GREATER, .result = M(0),
        .operands = {V(0), S(3)});
  ISSUE(0, UVP_VSUM, 64, .detail = UVP_VADD, .result = S(2), .operands = {S(2), V(0)},
        .mask = M(0));
  int sum = (int)ISSUE(0, UVP_SGET, .operands = {S(2)});
  printf("mask: %d for false, %d for true; sum %d\n", (int)ISSUE(50, UVP_VGET, .operands = {M(0)}),
         (int)ISSUE(51, UVP_VGET, .operands = {M(0)}), sum);
  print_time("sum");
}

int check(void) {
  uint64_t saved[1];
  ISSUE(saved, UVP_OPEN, .number = 128);
  ISSUE(100, .opcode = UVP_VLEN);
  ISSUE(a, UVP_SSET, .result = S(0));
  ISSUE(b, UVP_SSET, .result = S(1));
  start = __pagelane_model_cycles();
  time_pipes();
  time_memory();
  check_masks();
  return 0;
}
