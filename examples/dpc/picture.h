// Writes the picture of mandelbrot.dpc and its twin as a PPM file.
#ifndef PICTURE_H
#define PICTURE_H

#include "example.h"

#include <math.h>

static inline FILE *picture_open(const char *path, int width, int height) {
  FILE *file = fopen(path, "wb");
  if (!file)
    fail(path);
  fprintf(file, "P6\n%d %d\n255\n", width, height);
  return file;
}

// Runs from black at 0 through blue, green and orange to black at 1.
static inline void picture_add(FILE *file, double level) {
  double t = sqrt(sqrt(level)), rest = 1 - t;
  putc((int)(255 * 9.4 * t * t * t * rest), file);
  putc((int)(255 * 14 * t * t * rest * rest), file);
  putc((int)(255 * 9.4 * t * rest * rest * rest), file);
}

static inline void picture_close(FILE *file, const char *path) {
  if (ferror(file) | fclose(file))
    fail(path);
}

#endif
