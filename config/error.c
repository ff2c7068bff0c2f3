// Error texts, and the edit distance behind "did you mean".
#include "config/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

bool config_fail(ConfigError *error, const char *format, ...) {
  ConfigError next;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(next.text, sizeof next.text, format, arguments);
  va_end(arguments);
  *error = next;
  return false;
}

static int edit_distance(const char *word, const char *name) {
  enum { LONGEST_NAME = 64 };
  int length = (int)strnlen(name, LONGEST_NAME), row[LONGEST_NAME + 1];
  for (int j = 0; j <= length; j++)
    row[j] = j;
  for (; *word; word++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= length; j++) {
      int replace = diagonal + (tolower((unsigned char)*word) != name[j - 1]);
      diagonal = row[j];
      row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
    }
  }
  return row[length];
}

void nearest_offer(Nearest *nearest, const char *name) {
  int distance = edit_distance(nearest->word, name);
  if (!nearest->name || distance < nearest->distance) {
    nearest->name = name;
    nearest->distance = distance;
  }
}
