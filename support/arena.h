// A pool of zeroed memory that is freed at once.
#ifndef PAGELANE_SUPPORT_ARENA_H
#define PAGELANE_SUPPORT_ARENA_H

#include <stdarg.h>
#include <stddef.h>

// Starts as {0}.
typedef struct Arena {
  struct ArenaBlock *blocks;
  char *next;
  size_t left;
} Arena;

// Never returns NULL: running out of memory ends the process with a message.
void *arena_alloc(Arena *arena, size_t bytes);
void arena_free(Arena *arena);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

char *arena_copy_text(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#endif
