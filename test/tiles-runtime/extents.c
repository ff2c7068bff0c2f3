// The check of extents agrees with marking every byte, for rows in any order and interleaved.
// RUN: clang-22 -O2 -fsanitize=address,undefined -fno-sanitize-recover=all -I%root %s \
// RUN:   %root/runtime/tiles/extents.c -o %t
// RUN: %t | FileCheck %s
// CHECK: {{[1-9][0-9][0-9]+}} apart, {{[1-9][0-9][0-9]+}} not

#include "runtime/tiles/extents.h"
#include "Inputs/random.h"

#include <string.h>

enum { SEEDS = 3000, ARRAYS = 3, ROWS = 100, PITCH = 16, MEMORY = ARRAYS * ROWS * PITCH };

static struct {
  char rows[MEMORY];
  char *tables[ARRAYS][ROWS];
} memory;
static uint16_t users[sizeof memory];
static bool is_written[sizeof memory];

static void mark(const void *start, Word bytes, bool writes) {
  for (Word i = (const char *)start - (char *)&memory; bytes--; i++) {
    users[i]++;
    is_written[i] |= writes;
  }
}

static void order_rows(char **table, int array, Word rows) {
  long order = between(0, 2);
  for (Word i = 0; i < rows; i++)
    table[i] = memory.rows + ((order ? i : rows - 1 - i) * ARRAYS + array) * PITCH;
  for (Word i = 0; order == 2 && i < rows; i++) {
    char **other = &table[between(0, i)], *held = *other;
    *other = table[i];
    table[i] = held;
  }
  if (!between(0, 2))
    table[between(0, rows - 1)] = (char *)&memory + between(0, sizeof memory - PITCH);
}

static Extent random_extent(int array) {
  Word rows = between(1, ROWS), bytes = between(1, PITCH);
  Extent extent = {(char *)memory.tables[array],
                   1,
                   2,
                   1,
                   between(0, 1),
                   1,
                   {{0, rows - 1, sizeof(char *)}, {0, bytes - 1, 1}}};
  order_rows(memory.tables[array], array, rows);
  mark(memory.tables[array], rows * (Word)sizeof(char *), false);
  for (Word i = 0; i < rows; i++)
    mark(memory.tables[array][i], bytes, extent.is_written);
  return extent;
}

static bool matrix_is_apart(Word last_row, Word pitch, Word must_nest) {
  Extent matrix = {memory.rows, 8, 2, 0, 0, must_nest, {{0, last_row, pitch}, {0, 9, 8}}};
  return __pagelane_extents_are_apart(&matrix, 1);
}

int main(void) {
  CHECK(matrix_is_apart(5, 80, 1) && matrix_is_apart(5, 72, 0));
  CHECK(!matrix_is_apart(5, 72, 1) && !matrix_is_apart(5, 0, 0) && !matrix_is_apart(5, -80, 0));
  CHECK(!matrix_is_apart(INTPTR_MAX / 40, 80, 1));
  int apart = 0;
  for (seed = 0; seed < SEEDS; seed++) {
    memset(users, 0, sizeof users);
    memset(is_written, 0, sizeof is_written);
    Extent extents[ARRAYS];
    for (int i = 0; i < ARRAYS; i++)
      extents[i] = random_extent(i);
    bool expected = true;
    for (size_t i = 0; i < sizeof memory; i++)
      expected &= !is_written[i] || users[i] == 1;
    CHECK(__pagelane_extents_are_apart(extents, ARRAYS) == expected);
    apart += expected;
  }
  printf("%d apart, %d not\n", apart, SEEDS - apart);
}
