// The tables of figures, as cells of text. The terminal and the page each lay them out.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_GRIDS_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_GRIDS_H

#include "tools/pagelane/report/comparison.h"

// The first line holds the headings.
typedef struct Grid {
  VEC(Texts) lines;
  uint64_t text_columns; // a bit for each that holds words; the others hold numbers
} Grid;

// The counts of a row or, with NULL, of the program; compared to those of the first report.
Grid grid_of_costs(const Comparison *all, const Row *row);
// V, α, E and β, and the gain from more pipes. It has no lines if no vector unit was used.
Grid grid_of_gains(const Comparison *all, const Row *row);
// With `differing`, only the figures in which the machines differ.
Grid grid_of_figures(const Comparison *all, bool differing);
Grid grid_of_nests(const Comparison *all);

// table.c
void table_print(const Comparison *all);

#endif
