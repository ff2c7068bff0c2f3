// What the passes know of the source, kept in the module until pagelane-lower hands it to the
// model's report. A note is a row of texts. Notes change neither the code nor its counts.
#ifndef PAGELANE_PASSES_IR_NOTES_H
#define PAGELANE_PASSES_IR_NOTES_H

#include "passes/ir/ir.h"

typedef VEC(const char *) Texts;
typedef VEC(Texts) Notes;

#define TEXTS(...)                                                                                 \
  (const char *[]) { __VA_ARGS__, NULL }

// The list of remarks, and the texts of each.
#define REMARK_NOTES "pagelane.remarks"
enum { REMARK_FILE, REMARK_LINE, REMARK_KIND, REMARK_PASS, REMARK_NAME, REMARK_TEXT };

// Only a module for the model keeps notes.
void notes_open(LLVMModuleRef module);
bool notes_are_kept(LLVMModuleRef module);

// `texts` ends with NULL.
void notes_add(LLVMModuleRef module, const char *list, const char *const *texts);
// In the order of adding, each once.
Notes notes_read(Arena *arena, LLVMModuleRef module, const char *list);

// Gives a call of the runtime the user's names for the buffers and tiles that it will make.
void notes_label_call(Arena *arena, Value call, Texts names);
Texts notes_labels_of(Arena *arena, Value call);

#endif
