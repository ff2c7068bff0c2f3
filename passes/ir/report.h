// Remarks, warnings and errors, through LLVM's own diagnostics.
#ifndef PAGELANE_PASSES_IR_REPORT_H
#define PAGELANE_PASSES_IR_REPORT_H

#include "passes/ir/ir.h"

typedef enum ReportKind {
  REPORT_PASSED,   // -Rpass
  REPORT_MISSED,   // -Rpass-missed
  REPORT_ANALYSIS, // -Rpass-analysis
  REPORT_WARNING,
  REPORT_ERROR, // fails the compilation; the caller still leaves valid IR
} ReportKind;

// Marks a copy of a function, about which nothing is said since it is said of the original.
#define TWIN_ATTRIBUTE "pagelane-twin"

// Reports at the source line of the instruction `at`. `pass` ("pagelane-stage") is what -Rpass
// matches and `name` ("Staged") identifies a remark in optimization records; both are literals.
void report(ReportKind kind, const char *pass, const char *name, Value at, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

// Whether any remark of `pass` would be shown, recorded, or noted for the model's report.
bool report_is_wanted(LLVMModuleRef module, const char *pass);

// Implemented in plugin/passes/.
void llvm_report(ReportKind kind, const char *pass, const char *name, Value at, const char *text);
bool llvm_wants_remarks(LLVMContextRef context, const char *pass);
// An error that belongs to no line.
void llvm_report_module_error(LLVMModuleRef module, const char *text);

#endif
