// Formats a report for LLVM's diagnostics, and notes it for the model's report.
#include "passes/ir/report.h"

#include "passes/ir/notes.h"

static void note_remark(Arena *arena, ReportKind kind, const char *pass, const char *name, Value at,
                        const char *text) {
  static const char *const kinds[] = {[REPORT_PASSED] = "passed",
                                      [REPORT_MISSED] = "missed",
                                      [REPORT_ANALYSIS] = "analysis",
                                      [REPORT_WARNING] = "warning"};
  LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(at));
  if (kind == REPORT_ERROR || !notes_are_kept(module))
    return;
  SourceLocation location = ir_location(arena, at);
  notes_add(module, REMARK_NOTES,
            TEXTS(location.file, arena_format(arena, "%u", location.line), kinds[kind], pass, name,
                  text));
}

void report(ReportKind kind, const char *pass, const char *name, Value at, const char *format,
            ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(&arena, format, arguments);
  va_end(arguments);
  llvm_report(kind, pass, name, at, text);
  note_remark(&arena, kind, pass, name, at, text);
  arena_free(&arena);
}

bool report_is_wanted(LLVMModuleRef module, const char *pass) {
  return notes_are_kept(module) || llvm_wants_remarks(LLVMGetModuleContext(module), pass);
}
