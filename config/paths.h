// What a file's name says about it.
#ifndef PAGELANE_CONFIG_PATHS_H
#define PAGELANE_CONFIG_PATHS_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

// Beside a copy that pagelane-fc has made of a source, a link that holds the source's name.
#define ORIGIN_LINK ".pagelane-origin"

static inline bool is_dpc_path(const char *path) {
  const char *suffix = strrchr(path, '.');
  return suffix && strcasecmp(suffix, ".dpc") == 0;
}

#endif
