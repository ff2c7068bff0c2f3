#include "support/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 64 * 1024 };

struct ArenaBlock {
  struct ArenaBlock *previous;
  alignas(max_align_t) char bytes[];
};

static char *add_block(Arena *arena, size_t bytes) {
  struct ArenaBlock *block = calloc(1, sizeof *block + bytes);
  if (!block) {
    fputs("pagelane: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  block->previous = arena->blocks;
  arena->blocks = block;
  return block->bytes;
}

void *arena_alloc(Arena *arena, size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
  return add_block(arena, bytes); // so that the sanitizer sees where it ends
#endif
  bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if (bytes > BLOCK_BYTES / 4)
    return add_block(arena, bytes);
  if (bytes >= arena->left) {
    arena->next = add_block(arena, BLOCK_BYTES);
    arena->left = BLOCK_BYTES;
  }
  char *result = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  return result;
}

void arena_free(Arena *arena) {
  while (arena->blocks) {
    struct ArenaBlock *previous = arena->blocks->previous;
    free(arena->blocks);
    arena->blocks = previous;
  }
  *arena = (Arena){0};
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
  return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  char *text = arena_alloc(arena, bytes);
  vsnprintf(text, bytes, format, again);
  va_end(again);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}
