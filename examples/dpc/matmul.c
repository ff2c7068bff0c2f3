// matmul.dpc translated the simple way: the domain is an array of structs, each statement between
// two communications is a loop over the VPs, and the shift copies.
#include "example.h"

#include <string.h>

#ifndef N
#define N 512
#endif

static struct line {
  double a_row[N], b_column[N], c_row[N], buf[N];
} lines[N];

static void shift_to_predecessor(void) {
  double first[N];
  memcpy(first, lines[0].buf, sizeof first);
  for (int id = 1; id < N; id++)
    memcpy(lines[id - 1].buf, lines[id].buf, sizeof first);
  memcpy(lines[N - 1].buf, first, sizeof first);
}

static void multiply(void) {
  for (int id = 0; id < N; id++)
    memcpy(lines[id].buf, lines[id].b_column, sizeof lines[id].buf);
  for (int turn = 0; turn < N; turn++) {
    for (int id = 0; id < N; id++) {
      double sum = 0;
      for (int k = 0; k < N; k++)
        sum += lines[id].a_row[k] * lines[id].buf[k];
      lines[id].c_row[(id + turn) % N] = sum;
    }
    shift_to_predecessor();
  }
}

int main(int argc, char **argv) {
  int rounds = argument(argc, argv, 1, 5);
  for (int i = 0; i < N; i++)
    for (int k = 0; k < N; k++) {
      lines[i].a_row[k] = random_below(10);
      lines[i].b_column[k] = random_below(10);
    }

  double start = now();
  for (int round = 0; round < rounds; round++)
    multiply();
  print_time_since(start);

  double checksum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      checksum += lines[i].c_row[j] * random_below(100);
  printf("checksum %.0f\n", checksum);
}
