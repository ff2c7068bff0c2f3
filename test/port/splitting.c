// For random limits, random page transfers move what plain copies in the same order move. The port
// stops at any piece that is beyond its limits.
// RUN: clang-22 -O1 -fsanitize=undefined -fno-sanitize-recover=all -I%root -I%build/include %s \
// RUN:   %S/Inputs/awkward.c %root/runtime/port/{calls,engine,hold,split}.c \
// RUN:   %root/runtime/native/{pages,space}.c -o %t
// RUN: %t | FileCheck %s
// CHECK: {{([1-9][0-9]{5,})}} pieces, {{([1-9][0-9]{3,})}} with rows; the engine moved {{[4-8][0-9]}}%

#include "Inputs/awkward.h"
#include "runtime/native/pages.h"
#include "runtime/port/calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 1200, STEPS = 60, BUFFERS = 6, MOST_BYTES = 3000, MEMORY = 68 << 10 };

typedef struct Buffer {
  char *onchip;
  size_t bytes;
  char expected[MOST_BYTES];
} Buffer;

static _Alignas(64) char memory[MEMORY];
static char expected[MEMORY];
static Buffer buffers[BUFFERS];
static Settings settings;
static long all_bytes;

static size_t below(size_t limit) { return random() % limit; }

static void compare(const char *found, const char *wanted, size_t bytes, unsigned seed) {
  if (memcmp(found, wanted, bytes) != 0) {
    printf("wrong bytes for the seed %u\n", seed);
    exit(1);
  }
}

// Transfers crowd into a corner of memory, so that their order matters.
static void transfer(Buffer *buffer, size_t start, size_t size, size_t corner) {
  size_t grain = (size_t)1 << below(7), block = below(8) ? (1 + below(200)) / grain * grain : 0;
  size_t gaps = block ? size / block : 0, at = (corner + below(2000)) / grain * grain;
  size_t gap = below((MEMORY - size - at) / (gaps + 1) / (1 + below(40)) + 1) / grain * grain;
  if (!below(10) && block)
    gap = -below(lesser(2 * block, block + at / (gaps + 1)) + 1);
  all_bytes += (long)size;
  if (below(2)) {
    __pagelane_port_load(buffer->onchip + start, memory + at, size, block, gap, &settings);
    __pagelane_native_load(buffer->expected + start, expected + at, size, block, gap);
  } else {
    __pagelane_port_store(memory + at, buffer->onchip + start, size, block, gap, &settings);
    __pagelane_native_store(expected + at, buffer->expected + start, size, block, gap);
  }
}

static void step(Buffer *buffer, size_t corner, unsigned seed) {
  __pagelane_port_wait(buffer->onchip + below(buffer->bytes), &settings);
  compare(buffer->onchip, buffer->expected, buffer->bytes, seed);
  for (size_t i = 0, salt = random(); i < buffer->bytes; i++)
    buffer->onchip[i] = buffer->expected[i] = (char)((i + salt) * 2654435761U >> 24);
  size_t middle = below(buffer->bytes) & -((size_t)1 << below(7));
  transfer(buffer, 0, middle, corner);
  transfer(buffer, middle, buffer->bytes - middle, corner);
}

int main(void) {
  for (unsigned seed = 0; seed < SEEDS; seed++) {
    awkward_choose_limits(seed);
    srandom(seed + 1);
    settings = (Settings){48 << 10, awkward_traffic.page = (size_t)64 << below(7),
                          seed < SEEDS * 3 / 4 ? NULL : &__pagelane_port_holder};
    for (Buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++) {
      buffer->bytes = 1 + below(MOST_BYTES);
      buffer->onchip = __pagelane_port_scm_alloc(buffer->bytes, &settings);
      memcpy(buffer->expected, buffer->onchip, buffer->bytes);
    }
    size_t corner = below(MEMORY - 2 * MOST_BYTES);
    for (int i = 0; i < STEPS; i++)
      step(&buffers[below(BUFFERS)], corner, seed);
    for (int i = 0; i < BUFFERS; i++)
      __pagelane_port_free(buffers[i].onchip, &settings);
    compare(memory, expected, MEMORY, seed);
  }
  printf("%ld pieces, %ld with rows; the engine moved %ld%%\n", awkward_traffic.transfers,
         awkward_traffic.with_rows, 100 * awkward_traffic.bytes / all_bytes);
}
