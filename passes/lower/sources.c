// Describes the source files to the model: where each lies, its remarks, and the lines of its
// nests. Those lines are noted before optimization, which may put one nest inside another.
#include "passes/lower/lowering.h"

#include "passes/ir/evolution.h"
#include "support/source.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const char list_name[] = "pagelane.spans";
enum { SPAN_FILE, SPAN_DIRECTORY, SPAN_FIRST, SPAN_LAST };

typedef struct Span {
  unsigned first, last;
  Value constant;
} Span;

typedef struct Source {
  const char *file, *directory;
  VEC(Span) spans;
  Notes remarks;
  Value constant;
} Source;

static void note_span(Lowering *lowering, FlowLoop *loop) {
  Arena *arena = lowering->arena;
  SourceLocation start = loop_location(lowering, loop);
  const char *directory = NULL;
  unsigned last = start.line;
  EACH_LOOP_BLOCK (block, loop)
    EACH_INSTRUCTION (instruction, block) {
      if (directory && LLVMGetDebugLocLine(instruction) <= last)
        continue;
      SourceLocation own = ir_location(arena, instruction);
      if (!own.line || strcmp(own.file, start.file) != 0)
        continue;
      last = MAX(last, own.line);
      directory = directory ? directory : own.folder;
    }
  if (directory && start.line)
    notes_add(lowering->b->module, list_name,
              TEXTS(start.file, directory, arena_format(arena, "%u", start.line),
                    arena_format(arena, "%u", last)));
}

void sources_record(Lowering *lowering, Value function) {
  Flow *flow = flow_create(function);
  EACH_BLOCK (block, function) {
    FlowLoop *loop = flow_loop_of(flow, block);
    if (loop && !loop_parent(loop) && loop_header(loop) == block)
      note_span(lowering, loop);
  }
  flow_dispose(flow);
}

static Source *source_named(Lowering *lowering, const char *file) {
  Source *source = map_get_text(&lowering->sources, file);
  if (!source) {
    source = ARENA_NEW(lowering->arena, Source);
    *source = (Source){.file = file, .directory = ""};
    map_put_text(lowering->arena, &lowering->sources, file, source);
  }
  return source;
}

static unsigned line_in(const Texts *note, int index) {
  return strtoul(note->items[index], NULL, 0);
}

void sources_recall(Lowering *lowering) {
  Arena *arena = lowering->arena;
  Notes spans = notes_read(arena, lowering->b->module, list_name);
  VEC_EACH (note, &spans) {
    Source *source = source_named(lowering, note->items[SPAN_FILE]);
    source->directory = note->items[SPAN_DIRECTORY];
    VEC_PUSH(arena, &source->spans,
             (Span){line_in(note, SPAN_FIRST), line_in(note, SPAN_LAST), NULL});
  }
  Notes remarks = notes_read(arena, lowering->b->module, REMARK_NOTES);
  VEC_EACH (note, &remarks) {
    Source *source = source_named(lowering, note->items[REMARK_FILE]);
    VEC_PUSH(arena, &source->remarks, *note);
  }
}

// Laid out as the runtime's Remark.
static Value describe_remark(Lowering *lowering, const Texts *note) {
  return lowering_record(lowering, "pagelane.remark",
                         VALUES(ir_int(lowering->b->i64, line_in(note, REMARK_LINE)),
                                lowering_text(lowering, note->items[REMARK_KIND]),
                                lowering_text(lowering, note->items[REMARK_PASS]),
                                lowering_text(lowering, note->items[REMARK_NAME]),
                                lowering_text(lowering, note->items[REMARK_TEXT])));
}

// Laid out as the runtime's Source. The path has a fixed size, so that the program's addresses, and
// with them its counts, are the same in whatever folder it is built.
static Value describe_source(Lowering *lowering, const Source *source) {
  char path[PATH_MAX] = {0};
  const char *directory = *source->file == '/' ? "" : source->directory;
  (void)snprintf(path, sizeof path, "%s%s%s", directory, *directory ? "/" : "", source->file);
  Values remarks = {0};
  VEC_EACH (note, &source->remarks)
    VEC_PUSH(lowering->arena, &remarks, describe_remark(lowering, note));
  return lowering_record(
      lowering, "pagelane.source",
      VALUES(lowering_text(lowering, source->file),
             lowering_text(lowering, source_read(lowering->arena, path).fingerprint),
             lowering_list(lowering, "pagelane.remarks", remarks),
             LLVMConstStringInContext2(lowering->b->context, path, sizeof path, true)));
}

// Laid out as the runtime's Span.
static Value describe_span(Lowering *lowering, Source *source, Span *span) {
  Type word = lowering->b->i64;
  if (!source->constant)
    source->constant = describe_source(lowering, source);
  if (!span->constant)
    span->constant = lowering_record(
        lowering, "pagelane.span",
        VALUES(source->constant, ir_int(word, span->first), ir_int(word, span->last)));
  return span->constant;
}

Values spans_around(Lowering *lowering, SourceLocation location) {
  Source *source = source_named(lowering, location.file);
  Values spans = {0};
  VEC_EACH (span, &source->spans)
    if (span->first <= location.line && location.line <= span->last)
      VEC_PUSH(lowering->arena, &spans, describe_span(lowering, source, span));
  return spans;
}

Value span_of_line(Lowering *lowering, SourceLocation location) {
  return describe_span(lowering, source_named(lowering, location.file),
                       &(Span){location.line, location.line, NULL});
}
