// A product with a transposed factor, in single precision, with its sizes in structs.
#include "driver.h"

typedef struct Matrix {
  size_t height, width;
  float *data;
} Matrix;

KERNEL void product_structs(Matrix *c, const Matrix *a, const Matrix *b) {
  for (size_t i = 0; i < c->height; i++)
    for (size_t j = 0; j < c->width; j++) {
      float sum = 0;
      for (size_t k = 0; k < a->width; k++)
        sum += a->data[i * a->width + k] * b->data[j * b->width + k];
      c->data[i * c->width + j] = sum;
    }
}

void run(int n) {
  int m = n + 8;
  Matrix c = {n, n, floats(n * n)}, a = {n, m, floats(n * m)}, b = {n, m, floats(n * m)};
  MEASURE(product_structs(&c, &a, &b));
}
