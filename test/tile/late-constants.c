// Operations that clang rounds differently once it knows their operands keep clang's bits.
// RUN: for level in x86-64 x86-64-v3; do \
// RUN:   clang-22 -O2 -march=$level -w %s -lm -o %t && %t > %t.expected && \
// RUN:   pagelane-cc -O2 -march=$level -fverify-intermediate-code -Rpass=pagelane-stage %s -o %t \
// RUN:   2>&1 | FileCheck %s && %t | diff %t.expected - || exit 1; done

#include "Inputs/compared.h"

#include <math.h>

static double gravity = 9.81, step = 0.013;

static void of_arguments(int n, double g, double dt) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = a[j][i] + g * dt;
}

APART static void of_statics(int n) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = a[j][i] + gravity * step;
}

static void wholly_known(int n, double r) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = (1 - 6 * r) * a[j][i];
}

static void power(int n, double p) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = pow(a[j][i] + b[j][i], p);
}

APART static void of_counter(int n) {
#pragma scm tile(4, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < 12; k++)
        c[j][i] += k * 0.1;
}

APART static void of_table(int n) {
  static const double weights[] = {0.1, 0.7, 0.3, 0.9, 1.1, 1.3, 1.7, 1.9, 2.3, 2.9};
#pragma scm tile(4, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < 10; k++)
        c[j][i] += weights[k] * 0.37;
}

typedef struct {
  double g, dt;
} Setting;

static void of_fields(int n, const Setting *setting) {
#pragma scm tile(4, 8)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = a[j][i] + setting->g * setting->dt;
}

APART void never_known(int n, double g, double dt) {
#pragma scm tile(4, 8)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} staged nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[j][i] = pow(a[j][i] + g * dt, 1 - 6 * dt);
}

int main(int count, char **words) {
  int n = N - 1 + count;
  SHOW(of_arguments(n, 9.81, 0.013));
  SHOW(of_statics(n));
  SHOW(wholly_known(n, 0.16));
  SHOW(power(n, 2));
  SHOW(of_counter(n));
  SHOW(of_table(n));
  SHOW(of_fields(n, &(Setting){9.81, 0.013}));
  SHOW(never_known(n, 9.81, 0.013));
}
