// VP loops stay right inside other loops, inlined functions and each other, and without the
// lifetime markers that clang omits after a label.
// RUN: %S/Inputs/run-twins %s %t
// RUN: %S/Inputs/run-twins %s %t -O3 -g
#include <assert.h>

void __pagelane_vp_loop(void);

enum { SIDE = 37 };
int grid[SIDE][SIDE];
long bound = SIDE;

static inline void add_to_row(int *row, long lo, long hi, int amount) {
  for (long i = lo; i < hi; i++) {
    __pagelane_vp_loop();
    row[i] += amount;
  }
}

__attribute__((noinline)) void nested(void) {
  for (long row = 0; row < bound; row++) {
    __pagelane_vp_loop();
    for (long column = 0; column < bound; column++) {
      __pagelane_vp_loop();
      grid[row][column] = row * column;
    }
  }
}

__attribute__((noinline)) void after_label(long rows) {
  long row = 0;
again:
  for (long i = 0; i < SIDE; i++) {
    __pagelane_vp_loop();
    grid[row][i] += 100;
  }
  for (long i = 0; i < (rows < SIDE ? rows : SIDE); i++) {
    __pagelane_vp_loop();
    int sometimes, pair[2];
    if (i & 1)
      sometimes = 1;
    pair[i & 1] = 2;
    if (i % 2 == 1)
      grid[row][i] += sometimes + pair[grid[1][i] & 1];
  }
  if ((row += 2) < rows)
    goto again;
}

int main(void) {
  nested();
  after_label(SIDE);
  for (long row = 0; row < SIDE; row++) {
    add_to_row(grid[row], 0, 1, 10);
    add_to_row(grid[row], 1, row, 20);
  }
  for (int row = 0; row < SIDE; row++)
    for (int i = 0; i < SIDE; i++)
      assert(grid[row][i] ==
             row * i + 100 * (~row & 1) + 3 * (i & ~row & 1) + (i == 0 ? 10 : 20 * (i < row)));
}
