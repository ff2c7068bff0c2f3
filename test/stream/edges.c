// Streams read nothing outside an object and write back nothing that the loop does not own: the
// pages around each array are closed, and what must only be read is read-only.
// RUN: %S/Inputs/same-output %s %t
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noinline)) static void

enum { PAGE = 4096, N = 3 * PAGE / sizeof(int) };

static int *fenced(int pages) {
  char *all = mmap(NULL, (pages + 2) * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED || mprotect(all + PAGE, pages * PAGE, PROT_READ | PROT_WRITE))
    abort();
  int *array = (int *)(all + PAGE);
  for (size_t i = 0; i < pages * PAGE / sizeof(int); i++)
    array[i] = (int)(lrand48() % N);
  return array;
}

static void protect(int *from, int pages, int rights) {
  if (mprotect(from, pages * PAGE, rights))
    abort();
}

KERNEL gather(int n, int *y, const int *x, const int *index) {
  for (int i = 0; i < n; i++)
    y[i] = x[index[i]];
}

KERNEL backwards(int n, int *restrict y, const int *x, const int *index) {
  for (int i = n - 1; i >= 0; i--)
    y[i] += x[index[i]];
}

KERNEL column(int n, long pitch, int *restrict y, const int *x, const int *index) {
  for (int i = 0; i < n; i++)
    y[i * pitch] = x[index[i]];
}

KERNEL sometimes(int n, int last, int *restrict y, const int *x, const int *index) {
  for (int i = 0; i < n; i++)
    if (index[i] < last)
      y[i] += x[i] + x[index[i]];
}

KERNEL until(int n, int *restrict y, const int *x, const int *index) {
  for (int i = 0; i < n && index[i] >= 0; i++)
    y[i] = x[index[i]];
}

KERNEL rows(int n, int *restrict y, const int *start, const int *index, const int *x) {
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      y[i] += x[index[k]];
}

// The store may change the bound, so only an upper limit on the row's length is known.
KERNEL unsure(unsigned *y, const unsigned *start, const unsigned *index, const int *x) {
  for (unsigned k = start[0]; k < start[1]; k++)
    y[index[k] & 255] += x[k];
}

static void show(const int *array) { fwrite(array, sizeof *array, N, stdout); }

int main(int argc, char **argv) {
  (void)argv;
  int n = N * argc, *x = fenced(3), *y = fenced(3), *index = fenced(3), *start = fenced(3);
  protect(x, 3, PROT_READ);
  gather(n, y, x, index);
  show(y);
  gather(n, y, y, index);
  show(y);
  gather(n, y, x, y);
  backwards(n, y, x, index);
  show(y);

  int *wide = fenced(2 * 200);
  for (int i = 0; i < 200; i++)
    protect(wide + (2 * i + 1) * PAGE / sizeof(int), 1, PROT_NONE);
  column(200 * argc, 2 * PAGE / sizeof(int) * argc, wide, x, index);
  for (int i = 0; i < 200; i++)
    printf("%d\n", wide[2 * i * PAGE / sizeof(int)]);

  // The rows cover the array exactly, also when they go back and forth.
  for (int is_wild = 0; is_wild <= 1; is_wild++) {
    for (int i = 0; i <= n / 4; i++)
      start[i] = is_wild && i % 97 == 5 ? index[i] : 4 * i;
    rows(n / 4, y, start, index, x);
    show(y);
  }

  unsure((unsigned *)y, (unsigned *)start + argc, (unsigned *)index, x);
  show(y);

  // The loops are longer than x and y, but use only their first third.
  int *longer = fenced(6);
  for (int i = n / 3; i < 2 * n; i++)
    longer[i] = n;
  protect(y + n / 3, 2, PROT_READ);
  sometimes(2 * n, n, y, x, longer);
  show(y);
  longer[n / 3] = -1;
  until(100 * n, y, x, longer);
  show(y);
}
