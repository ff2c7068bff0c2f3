// Machine descriptions: the figures that every cost decision and the model read.
#ifndef PAGELANE_CONFIG_MACHINE_H
#define PAGELANE_CONFIG_MACHINE_H

#include "config/options.h"

#include <stdint.h>

// Sizes are in bytes and times in cycles. On a machine that is not modelled, 0 means: ask the
// compile target.
typedef struct Figures {
  int64_t clock; // hertz
  struct {
    int64_t size, page;
  } onchip;
  struct {
    int64_t size, line, ways;
  } cache;
  struct {
    int64_t latency;
    double bandwidth; // bytes a cycle
  } memory;
  struct {
    int64_t length; // lanes; 1 on a scalar machine
    int64_t registers, pipes, startup;
  } vector;
} Figures;

// A plain value that owns nothing, so it may be copied.
typedef struct Machine {
  char name[64];
  char description[160];
  bool modelled; // its programs run on the model
  Figures figures;
} Machine;

// Reads the machine that `options` names and applies its overrides.
bool machine_load(Machine *machine, const Options *options, ConfigError *error);

// Whether `options` names a file, and not a shipped machine.
bool machine_is_file(const Options *options);

// The name of a shipped machine, or NULL when `index` is past the last.
const char *machine_shipped_name(int index);

// Writes a machine file that describes `machine`.
void machine_print(FILE *out, const Machine *machine);

#endif
