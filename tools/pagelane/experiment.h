// What `sweep` and `hockney` share on their command lines: output files and compiler options.
#ifndef PAGELANE_TOOLS_PAGELANE_EXPERIMENT_H
#define PAGELANE_TOOLS_PAGELANE_EXPERIMENT_H

#include "config/error.h"
#include "tools/pagelane/workshop.h"

#include <stdio.h>

typedef struct Experiment {
  Arena arena;
  Words flags; // for the compiler, in the order given
  Words files; // its inputs among them
  const char *csv, *plot;
  double timeout;
  bool verbose;
} Experiment;

// An option of the command itself, written NAME=VALUE or NAME VALUE.
typedef struct Setting {
  const char *name;
  bool (*take)(void *command, const char *name, const char *value, ConfigError *error);
} Setting;

// Reads arguments up to their end or `--`, and leaves `*arguments` there. `command` starts with its
// Experiment. Whatever is no setting goes to the compiler.
bool experiment_parse(void *command, const Setting *settings, int count, char ***arguments,
                      ConfigError *error);

typedef void Writer(FILE *out, void *command);

// Writes the files that were asked for. Prints an error if it fails.
bool experiment_save(void *command, Writer *csv, Writer *plot);

#endif
