// A source file's text and its fingerprint, which is the 64-bit FNV-1a hash.
#include "support/source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *fingerprint(Arena *arena, const char *text, size_t length) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
  return arena_format(arena, "%016" PRIx64, hash);
}

// As clang counts lines. Gives the new length.
static size_t normalize(char *text, size_t length) {
  static const char mark[] = "\uFEFF";
  size_t kept = 0;
  for (size_t i = strncmp(text, mark, strlen(mark)) ? 0 : strlen(mark); i < length; i++)
    if (text[i] != '\r')
      text[kept++] = text[i];
    else if (text[i + 1] != '\n')
      text[kept++] = '\n';
  text[kept] = '\0';
  return kept;
}

static bool is_fit(const char *path, struct stat *status) {
  if (stat(path, status) != 0)
    return false;
  errno = S_ISREG(status->st_mode) ? EFBIG : EINVAL;
  return S_ISREG(status->st_mode) && status->st_size <= SOURCE_MOST_BYTES;
}

SourceText source_read(Arena *arena, const char *path) {
  struct stat status;
  FILE *file = is_fit(path, &status) ? fopen(path, "re") : NULL;
  if (!file)
    return (SourceText){.fingerprint = ""};
  char *text = arena_alloc(arena, status.st_size + 1);
  size_t length = normalize(text, fread(text, 1, status.st_size, file));
  (void)fclose(file);
  return (SourceText){text, length, fingerprint(arena, text, length)};
}

SourceLines source_lines(Arena *arena, SourceText text) {
  SourceLines lines = {0};
  char *start = arena_copy_text(arena, text.text, text.length);
  for (char *end = start + text.length, *next; start < end; start = next + 1) {
    next = memchr(start, '\n', end - start);
    *(next = next ? next : end) = '\0';
    VEC_PUSH(arena, &lines, start);
  }
  return lines;
}

void source_print_caret(FILE *out, const char *line, int column) {
  fprintf(out, "%s\n", line);
  for (int i = 0; i < column - 1 && line[i]; i++)
    (void)fputc(line[i] == '\t' ? '\t' : ' ', out);
  (void)fputs("^\n", out);
}
