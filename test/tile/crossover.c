// A product gains from a dozen rows on, but a factorization only once its diagonals are a small
// share of it. A loop around loops of one iteration is no nest.
// RUN: pagelane-cc -O2 -mavx2 -mfma %s -o %t -Wl,--wrap=__pagelane_extents_are_apart
// RUN: %t | FileCheck %s

#include <stdbool.h>
#include <stdio.h>

enum { MOST = 400 };
static double a[MOST * MOST], b[MOST * MOST], c[MOST * MOST];
static volatile bool is_staged;

bool wrapper(void) __asm__("__wrap___pagelane_extents_are_apart");
bool wrapper(void) { return is_staged = true; }

static void product(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static void eliminate(int n) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
}

static void swap_columns(int n) {
  for (int i = 0; i < n; i++)
    for (int part = 0; part < 1; part++) {
      double spare = a[i * MOST + part];
      a[i * MOST + part] = a[i * MOST + n - 1 + part];
      a[i * MOST + n - 1 + part] = spare;
    }
}

// It gains from tiles in time, though not if `b` is taken for a work array.
static void smooth(int n) {
  for (int step = 0; step < 20; step++) {
    for (int i = 1; i < n - 1; i++)
      b[i] = 0.5 * a[i] + 0.25 * (a[i - 1] + a[i + 1]);
    for (int i = 1; i < n - 1; i++)
      a[i] = b[i];
  }
}

static void report(const char *name, void (*volatile nest)(int), int n) {
  is_staged = false;
  nest(n);
  printf("%s %d: %s\n", name, n, is_staged ? "staged" : "as written");
}

int main(void) {
  report("product", product, 7);         // CHECK: product 7: as written
  report("product", product, 32);        // CHECK: product 32: staged
  report("eliminate", eliminate, 64);    // CHECK: eliminate 64: as written
  report("eliminate", eliminate, MOST);  // CHECK: eliminate 400: staged
  report("columns", swap_columns, MOST); // CHECK: columns 400: as written
  report("smooth", smooth, 1000);        // CHECK: smooth 1000: as written
  report("smooth", smooth, MOST * MOST); // CHECK: smooth 160000: staged
}
