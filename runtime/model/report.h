// What a modelled program says when it exits.
#ifndef PAGELANE_RUNTIME_MODEL_REPORT_H
#define PAGELANE_RUNTIME_MODEL_REPORT_H

#include "runtime/model/model.h"

void pagelane_print_summary(const Counts *counts);

// The file appears whole or not at all. Stops the program if it cannot be written.
void pagelane_write_report(const Counts *counts, const char *path);

#endif
