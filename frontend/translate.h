// Turns a file that has DPC or directives into plain C with marker calls, token for token.
#ifndef PAGELANE_FRONTEND_TRANSLATE_H
#define PAGELANE_FRONTEND_TRANSLATE_H

#include "config/options.h"
#include "frontend/tokens.h"

// Our pragmas reach the frontend, and the output of -E, between these identifiers.
#define SCM_DIRECTIVE_NAME "__pagelane_scm"
#define DPC_DIRECTIVE_NAME "__pagelane_dpc"
#define DIRECTIVE_END_NAME "__pagelane_end"
// The text of a generated TOKEN_PRAGMA that makes clang outline the compound statement after it.
#define OUTLINE_PRAGMA_NAME "__pagelane_outline"

typedef enum Severity {
  SEVERITY_ERROR,
  SEVERITY_WARNING,
  SEVERITY_NOTE,
} Severity;

typedef struct Message {
  Severity severity;
  int origin;
  const char *text;
} Message;

typedef struct Translation {
  Arena arena;
  const Options *options;
  VEC(const char *) parse_arguments; // for libclang: the target and the dialect
  Tokens tokens;                     // the whole file, before and after; the last token is empty
  int frozen; // clang has parsed this many tokens already, up to the first directive: no edits
              // there
  bool has_precompiled_header, strict_aliasing, may_fuse;
  bool may_round_freely;            // so that two copies of an expression may differ
  bool is_debugged;                 // -O0 -g
  VEC(const char *) thread_private; // the names in OpenMP's `threadprivate` directives
  VEC(Message) messages;
  bool failed;
} Translation;

// Whether the file includes <dpc.h> implicitly, and has not done so in an earlier -E.
bool needs_dpc_header(const char *path, const char *text);

// Whether a line of source text starts as a `!$scm` directive does.
bool may_open_comment_directive(const char *line);

void translate(Translation *translation);

// Reports at `translation->tokens[index]`.
void translation_report(Translation *translation, Severity severity, int index, const char *format,
                        ...) __attribute__((format(printf, 4, 5)));
#define translation_error(translation, ...)                                                        \
  translation_report(translation, SEVERITY_ERROR, __VA_ARGS__)

#endif
