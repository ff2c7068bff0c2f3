// The model's shared state, its memory and its messages.
#include "runtime/model/model.h"

#include "runtime/model/unit/clock.h"
#include "runtime/nodes/link.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma weak link_fail
#pragma weak link_nodes

enum { REMEMBERED_WARNINGS = 256 };

Model pagelane_model;
int64_t __pagelane_model_operations, __pagelane_model_flops, __pagelane_model_operation_cycles;

const Counts *pagelane_counts(void) {
  static Counts counts;
  counts = pagelane_model.counts;
  counts.of[OPERATIONS] = __pagelane_model_operations;
  counts.of[FLOPS] = __pagelane_model_flops;
  pagelane_unit_add_backlog(&counts);
  return &counts;
}

int64_t __pagelane_model_cycles(void) {
  pagelane_unit_wait_for_all();
  return clock_now().real;
}

void *pagelane_reserve(size_t bytes) {
  void *pages =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED)
    pagelane_stop("pagelane", "the model cannot reserve %zu bytes: %m", bytes);
  return pages;
}

static void say(const char *where, const char *severity, const char *text) {
  fflush(NULL);
  fprintf(stderr, "%s: %s: %s\n", where, severity, text);
}

static bool is_first_warning(const char *where) {
  static const char *warned[REMEMBERED_WARNINGS];
  for (int i = 0; i < REMEMBERED_WARNINGS && warned[i] != where; i++)
    if (!warned[i]) {
      warned[i] = where;
      return true;
    }
  return false;
}

void pagelane_warn(const char *where, const char *format, ...) {
  if (!is_first_warning(where))
    return;
  va_list arguments;
  va_start(arguments, format);
  char text[2 * PATH_MAX];
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  say(where, "warning", text);
}

// Skips the exit handlers: a run that was stopped has no report.
void pagelane_stop(const char *where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char text[2 * PATH_MAX];
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (pagelane_model.nodes > 1 && link_nodes() > 1) // which starts the link, if need be
    link_fail("%s: error: %s", where, text);
  say(where, "error", text);
  _exit(EXIT_FAILURE);
}
