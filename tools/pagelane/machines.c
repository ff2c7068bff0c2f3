// `pagelane machines`: the list of shipped machines, or one machine in full.
#include "config/machine.h"
#include "tools/pagelane/commands.h"

#include <stdlib.h>
#include <string.h>

static int list_machines(void) {
  const char *name;
  for (int i = 0; (name = machine_shipped_name(i)); i++) {
    Options options = {0};
    Machine machine;
    ConfigError error;
    snprintf(options.machine, sizeof options.machine, "%s", name);
    if (!machine_load(&machine, &options, &error))
      return fail(EXIT_FAILURE, "%s", error.text);
    printf("%-20s %-7s %s\n", name, machine_runs(&machine), machine.description);
  }
  return EXIT_SUCCESS;
}

static bool take_argument(Options *options, const char *argument, ConfigError *error) {
  if (!strncmp(argument, "--set=", strlen("--set=")) ||
      !strncmp(argument, "--machine=", strlen("--machine=")))
    return options_set(options, argument + strlen("--"), error);
  if (*argument == '-' || *options->machine)
    return config_fail(error, "unexpected '%s'; see `pagelane machines --help`", argument);
  snprintf(options->machine, sizeof options->machine, "%s", argument);
  return true;
}

int command_machines(char **arguments) {
  if (!*arguments)
    return list_machines();
  Options options = {0};
  Machine machine;
  ConfigError error;
  for (; *arguments; arguments++)
    if (!take_argument(&options, *arguments, &error))
      return fail(EXIT_USAGE, "%s", error.text);
  if (!machine_load(&machine, &options, &error))
    return fail(EXIT_FAILURE, "%s", error.text);
  machine_print(stdout, &machine);
  return EXIT_SUCCESS;
}
