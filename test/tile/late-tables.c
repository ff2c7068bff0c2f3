// Clang's bits are kept where it learns of constants through pointers, and where it learns of them
// only because it inlines a function that holds a staged nest.
// RUN: for flags in "-O2 -march=x86-64" "-O2 -march=x86-64-v3" "-O3 -march=x86-64-v3"; do \
// RUN:   clang-22 $flags -w %s -o %t && %t > %t.expected && \
// RUN:   pagelane-cc $flags -fverify-intermediate-code -Rpass=pagelane-stage %s -o %t \
// RUN:   2>&1 | FileCheck %s && %t | diff %t.expected - || exit 1; done

// The inliner finds as much room as without the plugin.
// RUN: for compiler in clang-22 pagelane-cc; do \
// RUN:   $compiler -O2 -w -c -Rpass=inline %s -o %t.o 2>&1 | awk -F '[=,)]' \
// RUN:   '/falls. inlined/ { print $4 - $2 }' > %t.$compiler; done
// RUN: test -s %t.clang-22 && diff %t.clang-22 %t.pagelane-cc

// Tables that are not known leave the nest staged.
// RUN: pagelane-cc -O2 -march=x86-64-v3 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// IR-LABEL: define {{.*}} @unknown_step(
// IR:       call {{.*}} @shift.staged(
// IR-LABEL: define {{.*}} @unknown_tables(
// IR-NOT:   define
// IR:       call {{.*}} @weigh.staged(
// IR-LABEL: define {{.*}} @main(

#include "Inputs/compared.h"

enum { TERMS = 4 };

static inline void weigh(int n, const double *u, const double *v) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < TERMS; k++)
        c[j][i] += u[k] * v[k];
}

static inline void scale_by_sum(int n, const double *u, const double *v) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = -0.4;
      for (int k = 0; k < TERMS; k++)
        sum += u[k] * v[k];
      c[j][i] = sum * a[j][i];
    }
}

#define CUBIC(x, y) ((((x) * 0.3 + (y)) * (x) + 0.7) * (x) + (y) / 3)

// Just small enough to be inlined twice.
static void falls(int n, double g, double dt) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double x = a[j][i] + g * dt, y = b[j][i];
      c[j][i] = CUBIC(x, y) + CUBIC(y, x) + CUBIC(x + y, x) + CUBIC(x - y, y) + CUBIC(y, 2 * x) +
                CUBIC(x * y, y) + (1 - 6 * dt) * x;
    }
}

APART static void smooth(int n, const double *u) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < TERMS; k++)
        c[j][i] += u[k] * a[k][i];
}

static const double first[] = {0.1, 0.7, 0.3, 0.9}, second[] = {1.1, 0.13, 0.17, 0.19};
static double unchanged[] = {0.23, 0.29, 0.31, 0.37};

APART void local_tables(int n, double unknown) {
  double u[] = {unknown, 0.7, 0.3, 0.9}, v[] = {1.1, 0.13, 0.17, 0.19};
  for (int turn = 0; turn < n / 30; turn++)
    SHOW(weigh(n, u, v));
}

// The nest must not hide the table from the code around it.
APART void beside_nest(int n) {
  double u[] = {0.1, 0.7, 0.3, 0.9};
  smooth(n, u);
#pragma scm off
  for (int i = 0; i < n; i++)
    c[0][i] = b[0][i] + u[1] * u[2];
}

static inline void shift(int n, double g, double dt) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = a[j][i] + g * dt;
}

// Clang unrolls this loop, if the staged form does not make it too large.
APART void in_short_loop(int n) {
  static const double pulls[] = {98.1, 162.3, 370.7, 11.3, 17.9, 23.3};
  for (int turn = 0; turn < 6; turn++) {
    shift(n, pulls[turn], 0.00131);
    show("turn");
  }
}

APART void unknown_step(int n, double dt) {
  static const double pulls[] = {98.1, 162.3, 370.7, 11.3, 17.9, 23.3};
  for (int turn = 0; turn < 6; turn++) {
    shift(n, pulls[turn], dt);
    show("turn");
  }
}

APART void unknown_tables(int n, const double *u, const double *v) { weigh(n, u, v); }

int main(int count, char **words) {
  int n = N - 1 + count;
  SHOW(weigh(n, first, second));
  SHOW(weigh(n, second, unchanged));
  SHOW(scale_by_sum(n, first, second));
  SHOW(scale_by_sum(n, second, second));
  local_tables(n, count / 3.0);
  SHOW(beside_nest(n));
  SHOW(in_short_loop(n));
  SHOW(unknown_step(n, 0.00131));
  SHOW(unknown_tables(n, a[1], b[2]));
  SHOW(falls(n, 9.81, 0.013));
  SHOW(falls(n, 1.62, 0.16));
}
