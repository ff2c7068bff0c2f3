#include "tools/fc/flang.h"

#include "tools/fc/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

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

// Its messages do not go straight to the terminal, so it cannot tell.
static bool shows_colours(void) {
  const char *terminal = getenv("TERM");
  return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

int flang_compile_copies(Driver *driver, Words words) {
  Words all = {0};
  VEC_EACH (word, &words) {
    VEC_PUSH(&driver->arena, &all, *word);
    if (word == words.items && shows_colours())
      driver_add(driver, &all, "-fcolor-diagnostics");
  }
  const char *errors = scratch_path(driver, "errors");
  driver_keep_outputs(driver);
  int status = driver_call(driver, all, NULL, errors);
  scratch_print_as_sources(contents_of(driver, errors), stderr);
  return status;
}

static Answer ask(Driver *driver, Words words) {
  const char *output = scratch_path(driver, "output"), *errors = scratch_path(driver, "errors");
  bool compiles = driver_call(driver, words, output, errors) == 0;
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
