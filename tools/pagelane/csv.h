// Comma-separated values. Each cell but the first of a row is preceded by its comma.
#ifndef PAGELANE_TOOLS_PAGELANE_CSV_H
#define PAGELANE_TOOLS_PAGELANE_CSV_H

#include <stdbool.h>
#include <stdio.h>

// Starts as {out}.
typedef struct Csv {
  FILE *out;
  bool in_row;
} Csv;

// What a spreadsheet would take for a formula gets a leading apostrophe.
void csv_text(Csv *csv, const char *text);

// What is not finite leaves the cell empty.
void csv_number(Csv *csv, double number);

void csv_end_row(Csv *csv);

#endif
