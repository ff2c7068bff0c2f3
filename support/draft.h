// Writes a file whole or not at all: the text goes to a draft beside it, which then takes its name.
// It is all in this header so that the runtime, which links no other folder, can use it too.
#ifndef PAGELANE_SUPPORT_DRAFT_H
#define PAGELANE_SUPPORT_DRAFT_H

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Draft {
  FILE *out;
  char path[PATH_MAX];      // behind any link
  char name[PATH_MAX + 32]; // empty if `out` is the file itself
} Draft;

// Renaming would not write to a device, a pipe, or a file that is open already, as /dev/stdout is.
static inline bool draft_find_place(Draft *draft, const char *path, struct stat *status) {
  if (lstat(path, status) != 0 || S_ISREG(status->st_mode))
    return snprintf(draft->path, PATH_MAX, "%s", path) < PATH_MAX;
  return strstr(path, "/dev/") != path && strstr(path, "/proc/") != path &&
         realpath(path, draft->path) && stat(path, status) == 0 && S_ISREG(status->st_mode);
}

// Gives false, with the cause in errno. Otherwise draft_commit or draft_discard must follow.
static inline bool draft_open(Draft *draft, const char *path) {
  *draft = (Draft){0};
  struct stat status = {0};
  if (!draft_find_place(draft, path, &status))
    return (draft->out = fopen(path, "we"));
  snprintf(draft->name, sizeof draft->name, "%s.%d.tmp", draft->path, (int)getpid());
  unlink(draft->name); // a killed process of the same number may have left one
  draft->out = fopen(draft->name, "wxe");
  if (draft->out && status.st_mode)
    chmod(draft->name, status.st_mode & ACCESSPERMS);
  return draft->out;
}

static inline void draft_discard(Draft *draft) {
  int cause = errno;
  if (draft->out)
    fclose(draft->out);
  if (*draft->name)
    unlink(draft->name);
  errno = cause;
}

// Gives false, with the cause in errno, if any write failed.
static inline bool draft_commit(Draft *draft) {
  bool written = !ferror(draft->out);
  written &= fclose(draft->out) == 0;
  draft->out = NULL;
  if (written && (!*draft->name || rename(draft->name, draft->path) == 0))
    return true;
  draft_discard(draft);
  return false;
}

#endif
