// A folder for the copies of sources, which goes when the driver ends.
#ifndef PAGELANE_TOOLS_FC_SCRATCH_H
#define PAGELANE_TOOLS_FC_SCRATCH_H

#include "tools/driver/driver.h"

// The folder is made at the first call.
const char *scratch_path(Driver *driver, const char *name);
// Writes `text` under the name of `source`, which the passes can find again. Gives its path.
const char *scratch_copy(Driver *driver, int number, const char *source, const char *text);
// Prints the text with each copy's path replaced by that of its source.
void scratch_print_as_sources(const char *text, FILE *out);
bool scratch_exists(void);

#endif
