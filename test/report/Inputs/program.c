// <script>alert("a comment")</script> &amp; </code></div>
#include <stdio.h>

enum { N = 64, LONG = 8000 };
static double a[N][N], b[N][N], c[N][N], x[LONG], größe[LONG];
static int order[LONG];

__attribute__((noinline)) static void product(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

__attribute__((noinline)) static double gather(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += größe[i] * x[order[i]];
  return sum;
}

int main(int argc, char **argv) {
  a[argc][0] = b[0][argc] = x[argc] = größe[argc] = order[argc] = argc;
  product(N * argc);
  return printf("%g %g\n", c[argc][argc], gather(LONG * argc)) < 0;
}
