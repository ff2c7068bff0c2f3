// The commands of `pagelane`. Each takes the arguments after its name, and gives the exit status.
#ifndef PAGELANE_TOOLS_PAGELANE_COMMANDS_H
#define PAGELANE_TOOLS_PAGELANE_COMMANDS_H

// As in a shell.
enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

int command_hockney(char **arguments);
int command_machines(char **arguments);
int command_report(char **arguments);
int command_run(char **arguments);
int command_sweep(char **arguments);

extern const char hockney_help[], sweep_help[];

// What follows `prefix` in `argument`; NULL if it does not start so, or ends there.
const char *option_value(const char *argument, const char *prefix);

// Prints an error and gives back `status`.
int fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
