// A blocked matrix-vector product, repeated as a power iteration would. A block of the vector stays
// on chip while it is reused, and the matrix streams past it: each piece of a row arrives while the
// one before is being multiplied.
#include <stdio.h>

enum { ROWS = 200, COLUMNS = 3000, BLOCK = 1024, ROUNDS = 8 };

static double matrix[ROWS][COLUMNS], vector[COLUMNS], product[ROWS];

static void multiply(void) {
#pragma scm begin(matrix, 1, BLOCK, 0, 0) buffers(2)
#pragma scm begin(vector, BLOCK, 0)
  for (int start = 0; start < COLUMNS; start += BLOCK) {
    int end = start + BLOCK < COLUMNS ? start + BLOCK : COLUMNS;
#pragma scm load(vector, start, BLOCK)
    for (int i = 0; i < ROWS; i++) {
#pragma scm load(matrix, i, start, 1, BLOCK)
#pragma scm prefetch(matrix, i + 1, start, 1, BLOCK)
      for (int j = start; j < end; j++)
        product[i] += matrix[i][j] * vector[j];
    }
  }
#pragma scm end(matrix)
#pragma scm end(vector)
}

int main(void) {
  for (int j = 0; j < COLUMNS; j++)
    vector[j] = j % 7 - 2;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      matrix[i][j] = (i + 3 * j) & 15;
  for (int round = 0; round < ROUNDS; round++) {
    multiply();
    vector[round] += 1;
  }
  double total = 0;
  for (int i = 0; i < ROWS; i++)
    total += product[i];
  printf("sum of the product: %.17g\n", total);
}
