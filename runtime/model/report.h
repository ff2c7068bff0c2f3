// What a modelled program says when it exits.
#ifndef PAGELANE_RUNTIME_MODEL_REPORT_H
#define PAGELANE_RUNTIME_MODEL_REPORT_H

void pagelane_print_summary(void);

// The file appears whole or not at all. Stops the program if it cannot be written.
void pagelane_write_report(const char *path);

#endif
