// The options. One table drives `--NAME=V`, `-fplugin-arg-pagelane-NAME=V`, `pagelane<NAME=V>`
// and the help.
#ifndef PAGELANE_CONFIG_OPTIONS_H
#define PAGELANE_CONFIG_OPTIONS_H

#include "config/error.h"

#include <limits.h>
#include <stdio.h>

// The DEFAULT choices depend on the -O level: read them through options_stage and
// options_vectorize.
typedef enum Stage { STAGE_DEFAULT, STAGE_AUTO, STAGE_DIRECTIVES, STAGE_OFF } Stage;
typedef enum Vectorize { VECTORIZE_DEFAULT, VECTORIZE_ON, VECTORIZE_OFF } Vectorize;

enum { OPTIONS_MAX_SETS = 32, OPTIONS_SET_BYTES = 128 };

// A plain value that owns nothing, so it may be copied. All zeroes is the default.
typedef struct Options {
  char machine[PATH_MAX];                         // a name or a path; empty means host
  char sets[OPTIONS_MAX_SETS][OPTIONS_SET_BYTES]; // SECTION.KEY=VALUE, in the order given
  int set_count;
  char uvp_listing[PATH_MAX]; // a path, "-" for the standard output, or empty
  Stage stage;
  Vectorize vectorize;
  bool parallel, mpi, lockstep, print_plan;
  bool lacks_order; // no option: clang has dropped directives that order a simd loop's iterations
  bool hides_debug_info; // no option: pagelane-fc has asked for it only for the passes' sake
} Options;

// Applies "NAME=V" or "NAME", written without dashes.
bool options_set(Options *options, const char *setting, ConfigError *error);

// Whether "NAME=V" or "NAME" names one of our options, so that a driver keeps it from clang.
bool options_recognize(const char *setting);

// Lists the options, each spelt with `prefix` (such as "--") before its name.
void options_print_help(FILE *out, const char *prefix);

// What holds at -O`level`. The stage is never STAGE_DEFAULT.
Stage options_stage(const Options *options, int level);
bool options_vectorize(const Options *options, int level);

#endif
