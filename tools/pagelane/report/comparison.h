// One or more reports side by side, with their nests matched.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_COMPARISON_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_COMPARISON_H

#include "tools/pagelane/report/report.h"

enum { MOST_REPORTS = 26 }; // each goes by a letter

// A nest of the source, in each report in which it ran.
typedef struct Row {
  int number;     // from 1, the costliest first
  double seconds; // the most in any report
  const Nest *first, *nests[MOST_REPORTS];
} Row;

typedef struct Comparison {
  Arena *arena;
  int count;
  Report reports[MOST_REPORTS];
  VEC(Row *) rows;
  // For a run that used the vector unit, a run on the same machine that did not; or else -1.
  int scalar_twins[MOST_REPORTS];
} Comparison;

// Fills in what follows `reports`.
void comparison_match(Comparison *all);

// In the report `index`, the costs of a row or, with NULL, of the program. NULL if it did not run.
const Costs *comparison_costs(const Comparison *all, const Row *row, int index);

// By equations 19 to 22 of Hockney's model; false without a scalar run to measure against.
bool comparison_measure(const Comparison *all, const Row *row, int index, Gains *gains);

bool comparison_uses_nodes(const Comparison *all);
bool comparison_uses_vectors(const Comparison *all);

#endif
