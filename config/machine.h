// Machine descriptions.
#ifndef PAGELANE_CONFIG_MACHINE_H
#define PAGELANE_CONFIG_MACHINE_H

#include "config/figures.h"
#include "config/options.h"

enum { MACHINE_LINE_BYTES = 200 }; // inih's limit, so that any text in a file is kept whole

// A plain value that owns nothing, so it may be copied.
typedef struct Machine {
  char name[64];
  char description[MACHINE_LINE_BYTES];
  bool modelled; // its programs run on the model
  bool ported;   // or through a port; with neither, they run natively
  struct {
    char name[MACHINE_LINE_BYTES]; // of a shipped port, or empty
    int64_t hold;                  // 1 if each transfer is held back until its wait
  } port;
  Figures figures;
} Machine;

static inline const char *machine_runs(const Machine *machine) {
  return machine->modelled ? "model" : machine->ported ? "port" : "native";
}

// Whether its VP loops run on a modelled µVP.
static inline bool machine_has_unit(const Machine *machine) {
  return machine->modelled && machine->figures.vector.length > 1;
}

// Whether its programs may run on several modelled nodes.
static inline bool machine_has_network(const Machine *machine) {
  return machine->modelled && machine->figures.network.topology != NO_NETWORK;
}

// Whether its programs may run on several nodes.
static inline bool machine_has_nodes(const Machine *machine, const Options *options) {
  return machine->modelled ? machine_has_network(machine) : options->mpi;
}

// Reads the machine that `options` names and applies its overrides.
bool machine_load(Machine *machine, const Options *options, ConfigError *error);

// Fails for a machine whose programs this computer cannot time.
bool machine_check_timeable(const Machine *machine, ConfigError *error);

// Whether `options` names a file, and not a shipped machine.
bool machine_is_file(const Options *options);

// The name of a shipped machine, or NULL when `index` is past the last.
const char *machine_shipped_name(int index);

// Writes a machine file that describes `machine`.
void machine_print(FILE *out, const Machine *machine);

#endif
