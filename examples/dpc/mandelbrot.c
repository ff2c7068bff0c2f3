// The C twin of mandelbrot.dpc.
#include "picture.h"

static int escape_time(double re, double im, int limit) {
  double x = 0, y = 0;
  int n = 0;
  for (; n < limit && x * x + y * y <= 4; n++) {
    double next_x = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next_x;
  }
  return n;
}

int main(int argc, char **argv) {
  int width = argument(argc, argv, 1, 720), limit = argument(argc, argv, 2, 500);
  long height = width - width / 4;
  int *count = allocate(height * width, sizeof *count);
  double scale = 3.2 / width;

  double start = now();
#pragma omp parallel for schedule(dynamic)
  for (long row = 0; row < height; row++)
#pragma omp simd
    for (int column = 0; column < width; column++)
      count[row * width + column] = escape_time(column * scale - 2.25, row * scale - 1.2, limit);
  print_time_since(start);

  long total = 0;
  for (long i = 0; i < height * width; i++)
    total += count[i];
  printf("%ld iterations\n", total);
  if (argc > 3) {
    FILE *file = picture_open(argv[3], width, height);
    for (long i = 0; i < height * width; i++)
      picture_add(file, (double)count[i] / limit);
    picture_close(file, argv[3]);
  }
}
