// Clang, flang and the linker delete an earlier output when they fail to make a new one. So each is
// copied to memory first, and put back then. It keeps its time, by which make knows it to be stale.
#include "tools/driver/driver.h"

#include "support/draft.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

typedef struct Output {
  const Driver *driver;
  const char *path, *bytes;
  struct stat status;
} Output;

static void put_back(int exit_status, void *data) {
  const Output *output = data;
  struct stat now;
  if (exit_status == EXIT_SUCCESS || (lstat(output->path, &now) == 0 && now.st_size > 0))
    return;
  Draft draft;
  bool is_open = draft_open(&draft, output->path);
  if (is_open)
    (void)fwrite(output->bytes, 1, output->status.st_size, draft.out);
  if (!is_open || !draft_commit(&draft) || chmod(output->path, output->status.st_mode) != 0 ||
      utimensat(AT_FDCWD, output->path,
                (struct timespec[]){output->status.st_atim, output->status.st_mtim}, 0) != 0)
    fprintf(stderr, "%s: error: cannot put back '%s': %m\n", output->driver->name, output->path);
}

static bool keep(Driver *driver, const char *path) {
  struct stat status;
  FILE *file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0
                   ? fopen(path, "re")
                   : NULL;
  if (!file)
    return false;
  char *bytes = arena_alloc(&driver->arena, status.st_size);
  bool is_read = fread(bytes, status.st_size, 1, file) == 1;
  (void)fclose(file);
  Output *output = ARENA_NEW(&driver->arena, Output);
  *output = (Output){driver, path, bytes, status};
  return is_read && on_exit(put_back, output) == 0;
}

bool driver_keep_outputs(Driver *driver) {
  if (driver->output || !driver->suffix)
    return keep(driver, driver->output ? driver->output : "a.out");
  bool has_any = false;
  VEC_EACH (input, &driver->inputs) {
    const char *name = basename(*input), *dot = strrchr(name, '.');
    int stem = dot ? (int)(dot - name) : (int)strlen(name);
    has_any |= keep(driver, arena_format(&driver->arena, "%.*s%s", stem, name, driver->suffix));
  }
  return has_any;
}
