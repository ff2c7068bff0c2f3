// Formats a report for LLVM's diagnostics.
#include "passes/ir/report.h"

void report(ReportKind kind, const char *pass, const char *name, Value at, const char *format,
            ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  llvm_report(kind, pass, name, at, arena_vformat(&arena, format, arguments));
  va_end(arguments);
  arena_free(&arena);
}
