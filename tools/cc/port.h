// What pagelane-cc does for a machine that runs through a port.
#ifndef PAGELANE_TOOLS_CC_PORT_H
#define PAGELANE_TOOLS_CC_PORT_H

#include "tools/driver/driver.h"

// Adds the shipped port's flags to the user's `words`, and the runtime if they link a program. With
// --emit-runtime among them, it builds only the runtime and exits.
void port_adapt_command(Driver *driver, Words *words, bool has_code);

#endif
