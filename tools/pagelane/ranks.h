// Starting a program on several nodes.
#ifndef PAGELANE_TOOLS_PAGELANE_RANKS_H
#define PAGELANE_TOOLS_PAGELANE_RANKS_H

#include <stdbool.h>

// Whether a word of the command names a program with that text from marker.h. It need not be the
// first word: that may be a debugger or a timer.
bool command_has_marker(char **command, const char *marker);

// Readies this process to become the launcher, and gives the launcher's command.
char **ranks_prepare(char **command, int ranks);

#endif
