// Writes a file whole or not at all: the text goes to a draft beside it, which then takes its name.
// It is all in this header so that the runtime, which links no other folder, can use it too.
#ifndef PAGELANE_SUPPORT_DRAFT_H
#define PAGELANE_SUPPORT_DRAFT_H

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Draft {
  FILE *out;
  const char *path;
  char name[PATH_MAX + 32]; // empty if `out` is the file itself
} Draft;

// Gives false, with the cause in errno. Otherwise draft_commit or draft_discard must follow.
static inline bool draft_open(Draft *draft, const char *path) {
  *draft = (Draft){.path = path};
  // Renaming would replace a device, a pipe or a link instead of writing to it.
  struct stat status;
  if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
    snprintf(draft->name, sizeof draft->name, "%s.%d.tmp", path, (int)getpid());
  draft->out = *draft->name ? fopen(draft->name, "wxe") : fopen(path, "we");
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
