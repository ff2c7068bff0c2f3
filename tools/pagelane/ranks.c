#include "tools/pagelane/ranks.h"

#include "runtime/nodes/marker.h"
#include "support/vec.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool holds_marker(const char *path, size_t bytes, const char *marker) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  void *content = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (content == MAP_FAILED)
    return false;
  bool found = memmem(content, bytes, marker, strlen(marker) + 1);
  munmap(content, bytes);
  return found;
}

static bool is_program(const char *path, struct stat *status) {
  return stat(path, status) == 0 && S_ISREG(status->st_mode) && access(path, X_OK) == 0;
}

static bool names_marked_program(const char *word, const char *marker) {
  struct stat status;
  if (strchr(word, '/'))
    return is_program(word, &status) && holds_marker(word, status.st_size, marker);
  char path[PATH_MAX];
  for (const char *folder = getenv("PATH"), *end; folder; folder = *end ? end + 1 : NULL) {
    end = strchrnul(folder, ':');
    snprintf(path, sizeof path, "%.*s%s%s", (int)(end - folder), folder, end > folder ? "/" : "",
             word);
    if (is_program(path, &status))
      return holds_marker(path, status.st_size, marker);
  }
  return false;
}

bool command_has_marker(char **command, const char *marker) {
  for (; *command; command++)
    if (names_marked_program(*command, marker))
      return true;
  return false;
}

// MPICH's launcher gives up on more than a pipeful of input, and hides a terminal. So node 0
// inherits both streams, and the launcher is left with the standard error.
static void bypass_launcher(Arena *arena) {
  int input = fcntl(STDIN_FILENO, F_DUPFD, STDERR_FILENO + 1);
  int output = fcntl(STDOUT_FILENO, F_DUPFD, STDERR_FILENO + 1);
  setenv(STDIO_VARIABLE, arena_format(arena, "%d,%d", input, output), true);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

// The launcher would run what follows a ":" as a second program, and has no way to quote it. So the
// words pass it with a dot in front, which a shell takes off.
static char **without_colons(Arena *arena, char **command) {
  static char script[] = "for word do shift; set -- \"$@\" \"${word#.}\"; done; exec \"$@\"";
  VEC(char *) words = {0};
  char *shell[] = {"/bin/sh", "-c", script, "pagelane"};
  for (int index = 0; index < COUNT_OF(shell); index++)
    VEC_PUSH(arena, &words, shell[index]);
  bool has_colon = false;
  for (char **word = command; *word; word++) {
    has_colon |= strcmp(*word, ":") == 0;
    VEC_PUSH(arena, &words, arena_format(arena, ".%s", *word));
  }
  VEC_PUSH(arena, &words, NULL);
  return has_colon ? words.items : command;
}

char **ranks_prepare(char **command, int ranks) {
  static Arena arena;
  VEC(char *) words = {0};
  // A rank that is bound to a core would keep all its threads there.
  char *launcher[] = {MPIEXEC, "--bind-to", "none", "-n", arena_format(&arena, "%d", ranks)};
  for (int index = 0; index < COUNT_OF(launcher); index++)
    VEC_PUSH(&arena, &words, launcher[index]);
  if (strstr(MPIEXEC, "hydra")) {
    char *on_this_host[] = {"-launcher", "fork", "-hosts", "localhost"};
    for (int index = 0; index < COUNT_OF(on_this_host); index++)
      VEC_PUSH(&arena, &words, on_this_host[index]);
    bypass_launcher(&arena);
  }
  command = without_colons(&arena, command);
  do
    VEC_PUSH(&arena, &words, *command);
  while (*command++);
  return words.items;
}
