// Reads source files, and tells whether one is still what the compiler saw.
#ifndef PAGELANE_SUPPORT_SOURCE_H
#define PAGELANE_SUPPORT_SOURCE_H

#include "support/vec.h"

#include <stdio.h>

enum { SOURCE_MOST_BYTES = 16 << 20 };

// Lines end in "\n", however they were saved, and there is no byte-order mark.
typedef struct SourceText {
  const char *text; // NULL if the file cannot be read, with the cause in errno
  size_t length;
  const char *fingerprint; // 16 hexadecimal digits; "" without a text
} SourceText;

// Takes only a regular file of at most SOURCE_MOST_BYTES.
SourceText source_read(Arena *arena, const char *path);

typedef VEC(const char *) SourceLines;
SourceLines source_lines(Arena *arena, SourceText text);
// Prints the line, and a caret under that column of it, counted from 1.
void source_print_caret(FILE *out, const char *line, int column);

#endif
