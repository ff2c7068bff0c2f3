// Reads flang's print of the tree of the probes. A line is a chain of nodes, and its bars give its
// depth:
//
//   | ExecutionPart -> Block
//   | | ExecutionPartConstruct -> ExecutableConstruct -> BlockConstruct
//   | | | Block
//   | | | | ExecutionPartConstruct -> ... -> CallStmt = 'CALL pagelane_place(7_8)'
#include "frontend/fortran/probes.h"

#include <stdlib.h>
#include <string.h>

enum { PROBE_DEPTH = 2 }; // of a probe's statements below its block construct

typedef struct Reader {
  FortranFile *file;
  Finding *findings;
  VEC(const char *) path; // the lines above the current one, by depth
  int number, depth;      // of the last directive, and of its block construct
  int values;             // read of it so far
  int waiting;            // the first directive that waits for the next statement, or -1
} Reader;

static const char *after(const char *line, const char *words) {
  const char *found = strstr(line, words);
  return found ? found + strlen(words) : NULL;
}

// Only among its nodes, and not in the user's text after them.
static bool has_node(const char *line, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (memmem(line, strcspn(line, "="), names[i], strlen(names[i])))
      return true;
  return false;
}

static void read_place(Reader *r, int number) {
  static const char *const procedures[] = {"Subprogram", "MainProgram"};
  Directive *directive = &r->file->directives.items[number];
  r->number = number, r->values = 0;
  r->depth = r->path.count - 1 - PROBE_DEPTH;
  r->findings[number].is_present = true;
  r->waiting = r->waiting < 0 ? number : r->waiting;
  directive->scope = r->path.items[r->depth - 1];
  for (int i = 0; i < r->depth; i++)
    if (has_node(r->path.items[i], procedures, COUNT_OF(procedures)))
      directive->function = r->path.items[i];
}

// They come in the order in which probes.c asks.
static void read_value(Reader *r, const char *text) {
  Directive *directive = &r->file->directives.items[r->number];
  char *end;
  long long value = strtoll(text, &end, 10);
  bool is_constant = end > text && *end == '_' && !strcmp(end + strspn(end, "_0123456789"), ")'");
  value = is_constant ? value : 0;
  int index = r->values++ + (directive->array != NULL), beyond = index - directive->operands.count;
  int rank = directive->array_rank, dimension = rank - beyond;
  if (beyond < 0) {
    directive->operands.items[index].is_constant = is_constant;
    directive->operands.items[index].value = value;
  } else if (beyond == 0) {
    directive->array_rank = (int)value;
  } else if (beyond == 1) {
    r->findings[r->number].element_bytes = value;
  } else if (rank <= SCM_MAX_RANK) {
    directive->pitches[rank - 1] = 1;
    if (__builtin_mul_overflow(directive->pitches[dimension + 1], value,
                               &directive->pitches[dimension]))
      directive->pitches[dimension] = 0;
  }
}

// An assignment may be one to a whole array.
static void read_next_statement(Reader *r, const char *line) {
  static const char *const loops[] = {"DoConstruct", "Forall",         "Where",
                                      "OpenMPLoop",  "AssignmentStmt", "CompilerDirective"};
  static const char *const blocks[] = {"BlockConstruct"};
  if (has_node(line, blocks, COUNT_OF(blocks)))
    return;
  for (; r->waiting <= r->number; r->waiting++)
    r->findings[r->waiting].precedes_loop =
        r->path.count - 1 == r->depth && has_node(line, loops, COUNT_OF(loops));
  r->waiting = -1;
}

void read_outline(FortranFile *file, const char *tree, Finding *findings) {
  Arena *arena = &file->translation.arena;
  Reader r = {file, findings, .number = -1, .waiting = -1};
  for (char *rest = arena_format(arena, "%s", tree), *line; (line = strsep(&rest, "\n"));) {
    int depth = (int)strspn(line, "| ") / 2;
    r.path.count = depth < r.path.count ? depth : r.path.count;
    VEC_PUSH(arena, &r.path, line);
    const char *place = after(line, "CallStmt = 'CALL pagelane_place(");
    const char *value = after(line, "CallStmt = 'CALL pagelane_integer(");
    long number = place ? strtol(place, NULL, 10) : -1;
    if (number >= 0 && number < file->directives.count && depth > PROBE_DEPTH)
      read_place(&r, (int)number);
    else if (value && r.number >= 0)
      read_value(&r, value);
    else if (r.waiting >= 0 && depth <= r.depth)
      read_next_statement(&r, line);
  }
}
