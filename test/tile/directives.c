// `off` keeps staging away from one nest, and `tile` sets the sizes of another's tiles.
// RUN: pagelane-cc -O2 --machine=scima -Rpass=pagelane-stage %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='staged nest'
// RUN: env PAGELANE_REPORT=%t.json %t > %t.out
// RUN: clang-22 %s -o %t.plain && %t.plain | diff - %t.out
// RUN: python3 %S/../scm/Inputs/holds.py '{n["function"]: n["page_loads"] for n in a.nests if \
// RUN:   n["function"] in ("kept_away", "in_tiles")} == {"kept_away": 0, "in_tiles": 10 * 20}' %t.json
// RUN: for flags in -O1 --stage=off --stage=directives; do \
// RUN:   pagelane-cc -O2 $flags --machine=scima -S -emit-llvm %s -o - | not grep -q band_run || exit 1; done

#include <stdio.h>

enum { N = 100 };
static double from[N][N], to[N][N];

__attribute__((noinline)) static void kept_away(void) {
#pragma scm off
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      from[j][i] = i * 3 + j;
}

__attribute__((noinline)) static void in_tiles(void) {
#pragma scm tile(10, 5)
  // CHECK: :[[#@LINE+1]]:{{.*}} staged nest: tiles over i, j;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      to[i][j] = from[j][i];
}

int main(void) {
  kept_away();
  in_tiles();
  printf("%g %g %g\n", to[0][1], to[57][31], to[N - 1][N - 2]);
}
