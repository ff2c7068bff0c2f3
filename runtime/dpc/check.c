// The run-time checks of --lockstep, which runs on one thread.
#include "pagelane/dpc_runtime.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noreturn, format(printf, 4, 5))) static void
stop(long id, const char *file, int line, const char *format, ...) {
  fflush(stdout);
  fprintf(stderr, "%s:%d: error: ", file, line);
  if (id >= 0)
    fprintf(stderr, "VP %ld: ", id);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

long __dpc_check_index(long index, long bound, long id, const char *file, int line) {
  if (index < 0 || index >= bound)
    stop(id, file, line, "index %ld is outside 0 to %ld", index, bound - 1);
  return index;
}

// Who has used one byte in the current `#pragma dpc independent` statement.
typedef struct Use {
  const volatile char *byte;
  long first, other, storer; // VPs, or -1
} Use;

static _Thread_local void *uses;
static _Thread_local int depth;

void __dpc_begin_independent(void) { depth++; }

void __dpc_end_independent(void) {
  if (--depth == 0) {
    tdestroy(uses, free);
    uses = NULL;
  }
}

static int compare_uses(const void *left, const void *right) {
  const Use *a = left, *b = right;
  return (a->byte > b->byte) - (a->byte < b->byte);
}

static Use *use_of(const volatile char *byte, long id) {
  Use fresh = {byte, id, -1, -1};
  Use **found = tfind(&fresh, &uses, compare_uses);
  if (found)
    return *found;
  Use *use = __dpc_allocate(sizeof *use);
  *use = fresh;
  if (!tsearch(use, &uses, compare_uses))
    __dpc_out_of_memory();
  return use;
}

void *__dpc_touch(const volatile void *address, long bytes, int stores, long id, const char *file,
                  int line) {
  for (long offset = 0; depth && offset < bytes; offset++) {
    Use *use = use_of((const volatile char *)address + offset, id);
    if (use->first != id)
      use->other = id;
    if (stores)
      use->storer = id;
    if (use->storer >= 0 && use->other >= 0)
      stop(id, file, line, "meets VP %ld in a statement that is declared independent",
           use->first != id ? use->first : use->other);
  }
  return (void *)address;
}
