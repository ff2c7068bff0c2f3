// Starting a program that was linked with --mpi.
#ifndef PAGELANE_TOOLS_PAGELANE_RANKS_H
#define PAGELANE_TOOLS_PAGELANE_RANKS_H

#include <stdbool.h>

// Whether a word of the command names such a program. It need not be the first: that may be a
// debugger or a timer.
bool ranks_are_needed(char **command);

// Readies this process to become the launcher, and gives the launcher's command.
char **ranks_prepare(char **command, int ranks);

#endif
