#include "tools/fc/scratch.h"

#include "config/paths.h"
#include "support/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Copy {
  const char *path, *source;
} Copy;

static char folder[PATH_MAX];
static VEC(Copy) copies;

static void remove_folder(void) { folder_remove(folder); }

const char *scratch_path(Driver *driver, const char *name) {
  if (!*folder) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/pagelane-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (!mkdtemp(folder) || atexit(remove_folder))
      driver_fail(driver, "cannot make the folder '%s': %m", folder);
    driver_defer_interrupts();
  }
  return arena_format(&driver->arena, "%s/%s", folder, name);
}

const char *scratch_copy(Driver *driver, int number, const char *source, const char *text) {
  Arena *arena = &driver->arena;
  const char *own = scratch_path(driver, arena_format(arena, "%d", number));
  const char *path = arena_format(arena, "%s/%s", own, basename(source));
  bool has_folder = mkdir(own, S_IRWXU) == 0
                        ? symlink(source, arena_format(arena, "%s/" ORIGIN_LINK, own)) == 0
                        : errno == EEXIST;
  FILE *out = has_folder ? fopen(path, "we") : NULL;
  if (!out || fputs(text, out) == EOF || fclose(out) != 0)
    driver_fail(driver, "cannot write '%s': %m", path);
  VEC_PUSH(arena, &copies, ((Copy){path, source}));
  return path;
}

void scratch_print_as_sources(const char *text, FILE *out) {
  for (const char *at; (at = strstr(text, folder));) {
    Copy found = {folder, folder};
    VEC_EACH (copy, &copies)
      found = strncmp(at, copy->path, strlen(copy->path)) == 0 ? *copy : found;
    fprintf(out, "%.*s%s", (int)(at - text), text, found.source);
    text = at + strlen(found.path);
  }
  (void)fputs(text, out);
}

bool scratch_exists(void) { return *folder; }
