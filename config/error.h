// The message that a bad option or machine description leaves for the caller to print.
#ifndef PAGELANE_CONFIG_ERROR_H
#define PAGELANE_CONFIG_ERROR_H

#include <stdbool.h>

typedef struct ConfigError {
  char text[1024];
} ConfigError;

// Replaces the text, which may be among the arguments. Returns false, for `return config_fail(…)`.
bool config_fail(ConfigError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Finds which of several names is closest to a misspelt `word`. Starts as {.word = …}.
typedef struct Nearest {
  const char *word, *name;
  int distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);

#endif
