// The commands of `pagelane`. Each takes the arguments after its name, and gives the exit status.
#ifndef PAGELANE_TOOLS_PAGELANE_COMMANDS_H
#define PAGELANE_TOOLS_PAGELANE_COMMANDS_H

enum { EXIT_USAGE = 2 };

int command_machines(char **arguments);
int command_run(char **arguments);

// Prints an error and gives back `status`.
int fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
