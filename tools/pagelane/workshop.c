// The temporary folder, and what the commands that run in it leave behind.
#include "tools/pagelane/workshop.h"

#include "support/draft.h"
#include "support/folder.h"
#include "tools/pagelane/commands.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void words_add(Arena *arena, Words *words, const char *const *more, int count) {
  for (int i = 0; i < count; i++)
    VEC_PUSH(arena, words, more[i]);
}

const char *workshop_path(const Workshop *workshop, const char *name) {
  return arena_format(workshop->arena, "%s/%s", workshop->folder, name);
}

bool workshop_open(Workshop *workshop, Arena *arena, bool verbose) {
  process_defer_interrupts();
  char *self = realpath("/proc/self/exe", ARENA_ARRAY(arena, char, PATH_MAX));
  if (!self)
    return fail(false, "cannot find my own files: %m");
  const char *parent = getenv("TMPDIR");
  parent = parent && *parent ? parent : P_tmpdir;
  char *folder = mkdtemp(arena_format(arena, "%s/pagelane-XXXXXX", parent));
  if (!folder)
    return fail(false, "cannot make a folder in '%s': %m", parent);
  *workshop = (Workshop){arena, folder, self, .verbose = verbose};
  workshop->compiler = arena_format(arena, "%.*spagelane-cc", (int)(basename(self) - self), self);
  workshop->errors = workshop_path(workshop, "errors");
  return true;
}

const char *workshop_write(const Workshop *workshop, const char *name, const char *text) {
  const char *path = workshop_path(workshop, name);
  Draft draft;
  if (draft_open(&draft, path)) {
    fputs(text, draft.out);
    if (draft_commit(&draft))
      return path;
  }
  fail(EXIT_FAILURE, "cannot write '%s': %m", path);
  return NULL;
}

int workshop_close(Workshop *workshop, int status) {
  folder_remove(workshop->folder);
  return process_interrupt() ? EXIT_SIGNALLED + process_interrupt() : status;
}

// So that it can be pasted into a shell.
static void print_word(const char *word, char after) {
  const char *quote = *word && fnmatch("*[![:alnum:]_@%+=:,./-]*", word, 0) ? "" : "'";
  fputs(quote, stderr);
  for (; *word; word++)
    fprintf(stderr, "%s%c", *word == '\'' ? "'\\'" : "", *word);
  fprintf(stderr, "%s%c", quote, after);
}

Outcome workshop_run(const Workshop *workshop, Words words, const char *output, double timeout) {
  for (int i = 0; workshop->verbose && i < words.count; i++)
    print_word(words.items[i], i + 1 < words.count ? ' ' : '\n');
  VEC_PUSH(workshop->arena, &words, NULL);
  const char *unwanted = workshop->verbose ? workshop->errors : "/dev/null";
  Outcome outcome =
      process_run(&(Process){words.items, output ? output : unwanted, workshop->errors, timeout});
  if (workshop->verbose)
    fputs(workshop_errors(workshop), stderr);
  return outcome;
}

const char *workshop_errors(const Workshop *workshop) {
  static char text[1 << 16];
  FILE *file = fopen(workshop->errors, "re");
  text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
  if (file)
    fclose(file);
  return text;
}

// The first line that speaks of an error, or else the last. The linker's own line says more than
// clang's about it.
static const char *telling_line(const Workshop *workshop) {
  const char *line = workshop_errors(workshop), *chosen = "";
  for (size_t length; *line; line += length + (line[length] != '\0')) {
    length = strcspn(line, "\n");
    if (memmem(line, length, "linker command failed", strlen("linker command failed")))
      break;
    chosen = length ? line : chosen;
    if (memmem(line, length, "error: ", strlen("error: ")))
      break;
  }
  return arena_copy_text(workshop->arena, chosen, strcspn(chosen, "\r\n"));
}

const char *workshop_explain(const Workshop *workshop, Outcome outcome) {
  if (outcome.ending == INTERRUPTED)
    return "interrupted";
  if (outcome.ending == TIMED_OUT)
    return arena_format(workshop->arena, "no end after %.3g s", outcome.seconds);
  if (outcome.ending == CRASHED)
    return strsignal(outcome.code);
  const char *line = telling_line(workshop);
  if (strstr(line, "error: "))
    return line;
  return arena_format(workshop->arena, "exit status %d%s%s", outcome.code, *line ? ": " : "", line);
}
