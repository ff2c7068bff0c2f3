#include "tools/fc/flang.h"

#include "tools/fc/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

enum { EXIT_SIGNALLED = 128 };

int flang_run(Driver *driver, Words words, const char *output, const char *errors) {
  words.capacity = words.count;
  VEC_PUSH(&driver->arena, &words, NULL);
  int status, cause;
  const char *fault = pex_one(PEX_LAST, *words.items, (char **)words.items, driver->name, output,
                              errors, &status, &cause);
  if (fault)
    driver_fail(driver, "cannot run %s: %s", *words.items, strerror(cause));
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM))
    exit(EXIT_SIGNALLED + WTERMSIG(status));
  return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

static const char *contents_of(Driver *driver, const char *path) {
  char *text = NULL;
  FILE *file = fopen(path, "re");
  bool is_read = file && getdelim(&text, &(size_t){0}, '\0', file) >= 0;
  const char *kept = arena_format(&driver->arena, "%s", is_read ? text : "");
  free(text);
  if (file)
    (void)fclose(file);
  return kept;
}

static Answer ask(Driver *driver, Words words) {
  const char *output = scratch_path(driver, "output"), *errors = scratch_path(driver, "errors");
  bool compiles = flang_run(driver, words, output, errors) == 0;
  return (Answer){compiles, contents_of(driver, output), contents_of(driver, errors)};
}

static Words syntax_check(const Checker *checker, const char *path) {
  Driver *driver = checker->driver;
  Words words = {0};
  driver_add(driver, &words, "%s", driver->compiler);
  VEC_EACH (flag, checker->flags)
    VEC_PUSH(&driver->arena, &words, *flag);
  const char *const own[] = {"-fsyntax-only",   "-w", "-fno-color-diagnostics", "-x",
                             checker->language, path};
  for (int i = 0; i < COUNT_OF(own); i++)
    VEC_PUSH(&driver->arena, &words, own[i]);
  return words;
}

// Flang's driver cannot be made to print a tree, but tells how it would call the frontend, which
// can.
static Words tree_printer(const Checker *checker, const char *path) {
  Driver *driver = checker->driver;
  Words words = syntax_check(checker, path), command = {0};
  driver_add(driver, &words, "-###");
  const char *plan = ask(driver, words).messages, *line = strstr(plan, "\n \"");
  if (!line) {
    (void)fputs(plan, stderr);
    exit(EXIT_FAILURE);
  }
  char **planned = buildargv(arena_copy_text(&driver->arena, line, 1 + strcspn(line + 1, "\n")));
  for (char **word = planned; *word; word++)
    driver_add(driver, &command, "%s",
               strcmp(*word, "-fsyntax-only") ? *word : "-fdebug-dump-parse-tree");
  freeargv(planned);
  return command;
}

Answer checker_ask(void *data, const char *text) {
  Checker *checker = data;
  const char *path = scratch_copy(checker->driver, checker->number, checker->source, text);
  if (!checker->command.count)
    checker->command = tree_printer(checker, path);
  return ask(checker->driver, checker->command);
}

void checker_write_modules(const Checker *checker) {
  ask(checker->driver, syntax_check(checker, checker->source));
}
