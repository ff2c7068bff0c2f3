// Formats a report for LLVM's diagnostics, and notes it for the model's report.
#include "passes/ir/report.h"

#include "passes/ir/notes.h"
#include "support/source.h"

#include <string.h>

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

// Flang leaves these to LLVM, which would print no caret, and the function's type in IR.
static void complain_for_flang(Arena *arena, ReportKind kind, Value at, const char *text) {
  SourceLocation location = ir_location(arena, at);
  fprintf(stderr, "%s:%u:%u: %s: %s\n", location.file, location.line, location.column,
          kind == REPORT_ERROR ? "error" : "warning", text);
  SourceText source = source_read(arena, location.file);
  SourceLines lines = source.text ? source_lines(arena, source) : (SourceLines){0};
  if (location.line && location.line <= (unsigned)lines.count)
    source_print_caret(stderr, lines.items[location.line - 1], (int)location.column);
  if (kind == REPORT_ERROR)
    llvm_report_module_error(LLVMGetGlobalParent(ir_function_of(at)),
                             arena_format(arena, "could not compile %s", location.file));
}

void report(ReportKind kind, const char *pass, const char *name, Value at, const char *format,
            ...) {
  if (LLVMGetStringAttributeAtIndex(ir_function_of(at), LLVMAttributeFunctionIndex, TWIN_ATTRIBUTE,
                                    strlen(TWIN_ATTRIBUTE)))
    return;
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(&arena, format, arguments);
  va_end(arguments);
  if (kind >= REPORT_WARNING && ir_is_fortran(LLVMGetGlobalParent(ir_function_of(at))))
    complain_for_flang(&arena, kind, at, text);
  else
    llvm_report(kind, pass, name, at, text);
  note_remark(&arena, kind, pass, name, at, text);
  arena_free(&arena);
}

bool report_is_wanted(LLVMModuleRef module, const char *pass) {
  return notes_are_kept(module) || llvm_wants_remarks(LLVMGetModuleContext(module), pass);
}
