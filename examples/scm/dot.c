// A dot product streamed through the chip a page at a time, once with directives and once with the
// functions of <scm.h>. Both add in the same order, so they print the same sum.
#include <scm.h>
#include <stdio.h>

enum { N = 100003, PAGE = 512 };

static double x[N], y[N];

static long page_length(long start, long n) { return n - start < PAGE ? n - start : PAGE; }

static double dot_by_directives(const double *a, const double *b, long n) {
  double sum = 0;
#pragma scm begin(a, PAGE, 0)
#pragma scm begin(b, PAGE, 0)
  for (long start = 0; start < n; start += PAGE) {
    long length = page_length(start, n);
#pragma scm load(a, start, length)
#pragma scm load(b, start, length)
    for (long i = start; i < start + length; i++)
      sum += a[i] * b[i];
  }
#pragma scm end(a)
#pragma scm end(b)
  return sum;
}

static double dot_by_functions(const double *a, const double *b, long n) {
  double *near_a = scm_alloc(PAGE * sizeof *a), *near_b = scm_alloc(PAGE * sizeof *b);
  double sum = 0;
  for (long start = 0; start < n; start += PAGE) {
    long length = page_length(start, n);
    size_t bytes = length * sizeof *a;
    scm_page_load(near_a, a + start, bytes, bytes, 0);
    scm_page_load(near_b, b + start, bytes, bytes, 0);
    scm_wait(near_a);
    scm_wait(near_b);
    for (long i = 0; i < length; i++)
      sum += near_a[i] * near_b[i];
  }
  scm_free(near_a);
  scm_free(near_b);
  return sum;
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = i % 17 * 0.25;
    y[i] = i % 13 - 4;
  }
  printf("directives: %.17g\n", dot_by_directives(x, y, N));
  printf("functions:  %.17g\n", dot_by_functions(x, y, N));
}
