// The callees of declare-simd.c.
#include "declared.h"

float escape(float x, int limit) {
  for (int i = 0; i < limit && x < 1000; i++)
    x = x * 1.1F + 0.7F;
  return x;
}

double quotient(const int *table, int i, int divisor) {
  int whole = 1000 * table[i] / divisor;
  return whole;
}

void put(int *to, signed char bias, int x) { *to = x + bias; }

long widen(signed char byte, short half, const int *place) { return (long)byte * half + *place; }

unsigned char low_byte(int x) { return (unsigned char)(x * 37); }

int sixteen(int x, double y) { return y > 0 ? x : (int)(x * y); }

int stepped(int x, int step, int down) { return x * down + step; }
