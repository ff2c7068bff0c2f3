// A machine file is refused with its name, or else prints as one that gives the same text again.
#include "config/machine.h"
#include "test/fuzz/fuzz.h"

// NULL if it is refused.
static char *reprint(const char *data, size_t size) {
  static const Options options = {.machine = "input.ini"};
  save(options.machine, data, size);
  Machine machine;
  ConfigError error;
  if (!machine_load(&machine, &options, &error)) {
    assert(strstr(error.text, "input.ini:") == error.text);
    return NULL;
  }
  char *text;
  FILE *out = open_memstream(&text, &size);
  machine_print(out, &machine);
  fclose(out);
  return text;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  char *first = reprint(data, size), *second = first ? reprint(first, strlen(first)) : NULL;
  assert(!first || (second && !strcmp(first, second)));
  free(first);
  free(second);
  return 0;
}
