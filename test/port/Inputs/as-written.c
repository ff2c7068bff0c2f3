// Nests that a port with words of 32 bits can run in tiles at some times and not at others.
#include <scm.h>
#include <stdbool.h>
#include <stdio.h>

enum { SIDE = 200, ALL = SIDE * SIDE, CHIP = (256 << 10) - 512 };

static int cells[ALL], *rows[SIDE];
static bool ran_staged;

void __real___pagelane_band_run_on_port(void *call, void *transfers, void *figures);
void __wrap___pagelane_band_run_on_port(void *call, void *transfers, void *figures) {
  ran_staged = true;
  __real___pagelane_band_run_on_port(call, transfers, figures);
}

// Rows behind pointers must be copied, and there is no heap to copy them to.
__attribute__((noinline)) void raise_rows(int n, int **a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j]++;
}

// The test is true throughout, but its left side may exceed 32 bits.
__attribute__((noinline)) void raise_where(int first, int n, int (*a)[SIDE], int (*b)[SIDE]) {
#pragma scm tile(16, 16)
  for (int i = first; i < first + SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      b[i - first][j] = 0;
      if (31LL * i + 7LL * j >= n)
        a[i - first][j]++;
    }
}

__attribute__((noinline)) void raise_far(void) {
  for (long long i = 5000000000; i < 5000000000 + ALL; i++)
    cells[i - 5000000000]++;
}

__attribute__((optnone, noinline)) static void tell(const char *what) {
  bool is_right = true;
  for (int i = 0; i < ALL; i++) {
    is_right &= cells[i] == 1;
    cells[i] = 0;
  }
  printf("%s: %s, %s\n", what, ran_staged ? "staged" : "as written", is_right ? "right" : "wrong");
  ran_staged = false;
}

__attribute__((optnone, noinline)) int main(void) {
  static int spare[SIDE][SIDE];
  for (int i = 0; i < SIDE; i++)
    rows[i] = &cells[i * SIDE];
  raise_rows(SIDE, rows);
  tell("rows");
  void *all = scm_alloc(CHIP);
  raise_rows(SIDE, rows);
  tell("rows on a full chip");
  scm_free(all);
  raise_where(0, 0, (int (*)[SIDE])cells, spare);
  tell("small counters");
  raise_where(100000000, 0, (int (*)[SIDE])cells, spare);
  tell("large counters");
  raise_far();
  tell("long counters");
  for (int i = 0; i < 100; i++)
    scm_alloc(8);
  raise_rows(SIDE, rows);
  tell("rows beside many buffers");
}
