// What the harnesses share. Each runs in a folder of its own, and reads no file outside it.
#ifndef PAGELANE_TEST_FUZZ_FUZZ_H
#define PAGELANE_TEST_FUZZ_FUZZ_H

#include "support/vec.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size);
size_t LLVMFuzzerMutate(char *data, size_t size, size_t most);

// Gives `path`.
static inline const char *save(const char *path, const char *data, size_t size) {
  // Truncating a file would make some file systems wait for the disk.
  remove(path);
  FILE *file = fopen(path, "w");
  assert(file);
  fwrite(data, 1, size, file);
  fclose(file);
  return path;
}

#endif
